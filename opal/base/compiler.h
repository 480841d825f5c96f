/* What the code asks of the compiler beyond C23. */
#ifndef OPAL_BASE_COMPILER_H
#define OPAL_BASE_COMPILER_H

#include <stdint.h> /* defines __GLIBC__ where that is the C library */

/* configure and quickstart try a compiler on this file. Clang calls itself GCC 4. */
#if __STDC_VERSION__ < 202311L && !defined(__cplusplus)
#error "wtime is written in C23"
#elif defined(__clang__) ? __clang_major__ < 20 : __GNUC__ < 16
#error "wtime needs GCC 16 or Clang 20, or later"
#endif

#define OPAL_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define OPAL_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define OPAL_INLINE static inline __attribute__((always_inline))
#define OPAL_NOINLINE __attribute__((noinline))
/* Hot functions are placed together, and each starts on a cache line. */
#define OPAL_HOT __attribute__((hot, aligned(64)))
#define OPAL_COLD __attribute__((cold, noinline))
#define OPAL_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#ifdef _WIN32
#define OPAL_EXPORT
#define OPAL_HIDDEN
#define OPAL_PRINTF(text, first) __attribute__((format(gnu_printf, text, first)))
#else
#define OPAL_EXPORT __attribute__((visibility("default")))
#define OPAL_HIDDEN __attribute__((visibility("hidden")))
#define OPAL_PRINTF(text, first) __attribute__((format(printf, text, first)))
#endif

/* 101 runs ahead of a program's own constructors. Mach-O has no priorities. */
#ifdef __APPLE__
#define OPAL_CONSTRUCTOR __attribute__((constructor))
#else
#define OPAL_CONSTRUCTOR __attribute__((constructor(101)))
#endif

/* glibc's default model may call malloc on a thread's first access, which a signal handler must
 * not. musl's never does, and musl refuses initial-exec in a library that dlopen loads. */
#ifdef __GLIBC__
#define OPAL_THREAD_LOCAL thread_local __attribute__((tls_model("initial-exec")))
#else
#define OPAL_THREAD_LOCAL thread_local
#endif

#endif
