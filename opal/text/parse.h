/* Values as people type them. Each function takes the whole text, give or take spaces, or fails. */
#ifndef OPAL_TEXT_PARSE_H
#define OPAL_TEXT_PARSE_H

#include <stdint.h>

/* 1000 or 1e3. */
bool opal_parse_count(const char *text, int64_t *count);

/* 4096, 4k, 4K, 4kB, 4 KiB or 0.5M. The prefixes are all powers of 1024, as in other benchmarks. */
bool opal_parse_bytes(const char *text, int64_t *bytes);

/* 200us, 1.5 ms, 2s, 1min or 3h. A number other than 0 needs its unit. */
bool opal_parse_seconds(const char *text, double *seconds);

/* 9000, 9000MB/s, 9 GB/s or 72Gbit/s, all 9000. Here the prefixes are powers of 1000. */
bool opal_parse_megabytes_per_s(const char *text, double *rate);

/* 2% or 2, both 0.02. A fraction needs its %, because 0.05 might mean 5%. */
bool opal_parse_percent(const char *text, double *share);

#endif
