#include "opal/base/arithmetic.h"

#include <stdckdint.h>

/* floor(part * numerator / denominator) for part < denominator, where the product needs more
 * than 64 bits: long multiplication that keeps the running remainder below the denominator. */
static uint64_t scale_wide_fraction(uint64_t part, uint64_t numerator, uint64_t denominator)
{
    uint64_t quotient = 0;
    uint64_t remainder = 0;
    for (int bit = 63; bit >= 0; bit--) {
        const uint64_t addends[] = {remainder, (numerator >> bit & 1) ? part : 0};
        quotient *= 2;
        for (int i = 0; i < 2; i++) {
            if (addends[i] >= denominator - remainder) {
                remainder -= denominator - addends[i];
                quotient++;
            } else {
                remainder += addends[i];
            }
        }
    }
    return quotient;
}

uint64_t opal_scale(uint64_t value, uint64_t numerator, uint64_t denominator)
{
    const uint64_t part = value % denominator;
    uint64_t fraction = 0;
    if (ckd_mul(&fraction, part, numerator)) {
        fraction = scale_wide_fraction(part, numerator, denominator);
    } else {
        fraction /= denominator;
    }
    uint64_t result = 0;
    if (ckd_mul(&result, value / denominator, numerator) || ckd_add(&result, result, fraction)) {
        return UINT64_MAX;
    }
    return result;
}

int64_t opal_add_saturating(int64_t a, int64_t b)
{
    int64_t sum = 0;
    if (ckd_add(&sum, a, b)) {
        return b > 0 ? INT64_MAX : INT64_MIN;
    }
    return sum;
}

int64_t opal_subtract_saturating(int64_t a, int64_t b)
{
    int64_t difference = 0;
    if (ckd_sub(&difference, a, b)) {
        return b < 0 ? INT64_MAX : INT64_MIN;
    }
    return difference;
}
