// Bit operations. The game gives them 53 bits of value and a sign in bit 53.
#pragma once

#include "common/ic10/instructions.h"

#define LOW_BITS(count) ((1ULL << (count)) - 1)

static inline Fault bits_of(double value, int64_t *bits) {
    if (fabs(value) < 0x1p53)
        *bits = (int64_t)value;
    else if (fabs(value) > 0x1p63)
        return value < 0 ? FAULT_ShiftUnderflow : FAULT_ShiftOverflow;
    else
        *bits = isnan(value) ? 0 : (int64_t)fmod(value, 0x1p53);
    return FAULT_None;
}

static inline Fault count_of(double value, int64_t *count) {
    if (value < INT32_MIN) return FAULT_ShiftUnderflow;
    if (value > INT32_MAX) return FAULT_ShiftOverflow;
    *count = isnan(value) ? 0 : (int64_t)value;
    return FAULT_None;
}

static inline Fault check_bit_field(int64_t start, int64_t length) {
    if (length <= 0 || start < 0) return FAULT_ShiftUnderflow;
    if (start >= 53) return FAULT_ShiftOverflow;
    return start + length > 53 ? FAULT_PayloadOverflow : FAULT_None;
}

// A fault leaves `result` as it was. It is inlined so that a constant `operation` leaves only its own case.
__attribute__((always_inline)) static inline Fault bit_operation(Operation operation, double a, double b, double c,
                                                                 double *result) {
    int64_t first = 0, second = 0, length = 0, old = 0;
    Fault fault = bits_of(a, &first);
    if (!fault && operation != DO_not) fault = operation < DO_sll ? bits_of(b, &second) : count_of(b, &second);
    if (!fault && operation >= DO_ext) fault = count_of(c, &length);
    if (!fault && operation >= DO_ext) fault = check_bit_field(second, length);
    if (!fault && operation == DO_ins) fault = bits_of(*result, &old);
    if (fault) return fault;

    const uint64_t bits54 = (uint64_t)first & LOW_BITS(54), other = (uint64_t)second;
    const int64_t rotation = (second % 54 + 54) % 54;
    uint64_t bits;
    switch (operation) {
    case DO_not: bits = ~bits54; break;
    case DO_and: bits = bits54 & other; break;
    case DO_or: bits = bits54 | other; break;
    case DO_xor: bits = bits54 ^ other; break;
    case DO_nor: bits = ~(bits54 | other); break;
    case DO_sll: bits = bits54 << (other & 63); break;
    case DO_sra: bits = (uint64_t)(first >> (other & 63)); break;
    case DO_srl: bits = bits54 >> (other & 63); break;
    case DO_rol: bits = bits54 << rotation | bits54 >> (54 - rotation); break;
    case DO_ror: bits = bits54 >> rotation | bits54 << (54 - rotation); break;
    case DO_ext: bits = bits54 >> second & LOW_BITS(length); break;
    default:
        bits = ((uint64_t)old & LOW_BITS(53) & ~(LOW_BITS(length) << second)) | (bits54 & LOW_BITS(length)) << second;
    }
    *result = (double)((int64_t)(bits << 10) >> 10);
    return FAULT_None;
}
