/* Numbers as text, the same in every locale. */
#ifndef OPAL_TEXT_UNITS_H
#define OPAL_TEXT_UNITS_H

enum opal_unit {
    OPAL_TEXT,
    OPAL_COUNT,   /* 1234 */
    OPAL_SECONDS, /* 1.23 ms */
    OPAL_BYTES,   /* 4 KiB */
    OPAL_HERTZ,   /* 2.445 GHz */
    OPAL_SHARE,   /* 12.3%, from 0.123 */
    OPAL_PLAIN,   /* 1.234 */
    OPAL_RATE,    /* 1.23, 12.3 or 12345 */
};

/* Returned by value, so that several can stand in one printf. */
struct opal_number {
    char text[40];
};

/* For people: rounded, with its unit. Not a number is "-". */
struct opal_number opal_readable(double value, enum opal_unit unit);

/* For programs: whole numbers in full, others to 12 digits. Not a number is "". */
struct opal_number opal_exact(double value);

#endif
