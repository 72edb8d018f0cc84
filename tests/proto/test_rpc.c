#include "common/base/random.h"
#include "common/base/text.h"
#include "proto/rpc.h"
#include "tests/support/suite.h"

#include <string.h>

#define BYTES(literal) literal, sizeof(literal) - 1

// Every one of msgpack's formats comes up.
static void pack_anything(msgpack_packer *packer, Random *random, int depth) {
    static const char zeros[70000];
    static const uint32_t sizes[] = {0, 1, 2, 4, 8, 16, 17, 32, 300, 70000};
    const uint32_t size = sizes[random_below(random, COUNT_OF(sizes))], kind = random_below(random, depth < 3 ? 10 : 8);
    const uint64_t bits = random_next(random) >> random_below(random, 64);
    switch (kind) {
    case 0: bits % 3 ? pack_bool(packer, bits & 1) : pack_text(packer, NULL); break;
    case 1: msgpack_pack_uint64(packer, bits); break;
    case 2: msgpack_pack_int64(packer, -(int64_t)(bits / 2)); break;
    case 3: msgpack_pack_float(packer, 0.5F); break;
    case 4: msgpack_pack_double(packer, 0.5); break;
    case 5: msgpack_pack_str_with_body(packer, zeros, size); break;
    case 6: msgpack_pack_bin_with_body(packer, zeros, size); break;
    case 7: msgpack_pack_ext_with_body(packer, zeros, size, 1); break;
    default:
        (kind == 8 ? msgpack_pack_array : msgpack_pack_map)(packer, size);
        for (uint32_t i = 0; i < size * (kind - 7); i++)
            i < 3 ? pack_anything(packer, random, depth + 1) : pack_text(packer, NULL);
    }
}

START_TEST(the_scanner_finds_the_end_however_the_bytes_arrive) {
    Random random = {1};
    Scanner scanner = {0};
    for (int round = 0; round < 1000; round++) {
        msgpack_sbuffer buffer = {0};
        msgpack_packer packer = {&buffer, msgpack_sbuffer_write};
        pack_anything(&packer, &random, 0);
        const size_t size = buffer.size;
        pack_anything(&packer, &random, 3);
        size_t seen = 0, length = 0;
        while (scan_message(&scanner, &server_message_limits, buffer.data, seen, &length, NULL) == SCAN_INCOMPLETE)
            seen += round % 2 ? 1 : buffer.size;
        ck_assert_uint_eq(length, size);
        if (round % 2) ck_assert_uint_eq(seen, size);
        msgpack_sbuffer_destroy(&buffer);
    }
}
END_TEST

static ScanResult scan(const char *bytes, size_t size) {
    return scan_message(&(Scanner){0}, &(ScanLimits){.bytes = 10, .elements = 4, .depth = 2}, bytes, size, &(size_t){0},
                        NULL);
}

START_TEST(limits_are_exact_and_act_on_what_headers_claim) {
    ck_assert_int_eq(scan(BYTES("\xA9")), SCAN_INCOMPLETE);
    ck_assert_int_eq(scan(BYTES("\xAA")), SCAN_REFUSED);
    ck_assert_int_eq(scan(BYTES("\x82")), SCAN_INCOMPLETE);
    ck_assert_int_eq(scan(BYTES("\x92\x93")), SCAN_REFUSED);
    ck_assert_int_eq(scan(BYTES("\xDF\x80\x00\x00\x00")), SCAN_REFUSED);
    ck_assert_int_eq(scan(BYTES("\x91\x91\x01")), SCAN_COMPLETE);
    ck_assert_int_eq(scan(BYTES("\x91\x91\x90")), SCAN_REFUSED);
}
END_TEST

START_TEST(numbers_keep_their_bits) {
    const double numbers[] = {0, -0.0, 1, -129, 0.1, 0x1p53, 0x1p63, -0x1p64, 5e-324, INFINITY};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        msgpack_sbuffer buffer = {0};
        pack_value(&(msgpack_packer){&buffer, msgpack_sbuffer_write},
                   &(Value){.kind = VALUE_NUMBER, .number = numbers[i]});
        Value value;
        ck_assert(value_unpack(buffer.data, buffer.size, &(Arena){0}, &value, NULL));
        ck_assert(value.number == numbers[i] && !signbit(value.number) == !signbit(numbers[i]));
        msgpack_sbuffer_destroy(&buffer);
    }
}
END_TEST

static const char *refusal(const char *bytes, size_t size) {
    static Error error;
    Arena arena = {0};
    ck_assert(!value_unpack(bytes, size, &arena, &(Value){0}, &error));
    arena_free(&arena);
    return error.message;
}

START_TEST(what_a_value_cannot_hold_is_refused) {
    ck_assert_str_eq(refusal(BYTES("\x91\xA2\xC0\x80")), "text is not valid UTF-8");
    ck_assert_str_eq(refusal(BYTES("\xA2x\x00")), "text holds a NUL");
    ck_assert_str_eq(refusal(BYTES("\x81\x01\x01")), "a map's keys must be text");
    ck_assert_ptr_nonnull(strstr(refusal(BYTES("\xD4\x01\x01")), "extension"));
    ck_assert_ptr_nonnull(strstr(refusal(BYTES("\x01\x01")), "not one whole"));
    ck_assert_ptr_nonnull(strstr(refusal(BYTES("\xDD\xFF\xFF\xFF\xFF")), "not one whole"));
}
END_TEST

TEST_SUITE("rpc", the_scanner_finds_the_end_however_the_bytes_arrive, limits_are_exact_and_act_on_what_headers_claim,
           numbers_keep_their_bits, what_a_value_cannot_hold_is_refused)
