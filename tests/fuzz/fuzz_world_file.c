// Any text either loads into a sound world whose events can run, or is refused with a cause.
#include "common/cli/document_parse.h"
#include "common/tick/tick.h"
#include "common/tick/validate.h"
#include "common/values/values.h"
#include "server/worldfile/world_file.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

enum { TICKS = 3, NEAR_CELLS = 12 };

static bool has_far_corner(const Value *boxes) {
    for (uint32_t i = 0; boxes && boxes->kind == VALUE_LIST && i < boxes->count; i++) {
        static const char *const corners[] = {"from", "to"};
        for (size_t corner = 0; corner < COUNT_OF(corners); corner++) {
            Coord at = {0};
            read_coord(value_member(&boxes->items[i], corners[corner]), "", &at, NULL);
            if (abs(at.x) > NEAR_CELLS || abs(at.y) > NEAR_CELLS || abs(at.z) > NEAR_CELLS) return true;
        }
    }
    return false;
}

// A few bytes can rightly ask for four million cells, which would take all of the fuzzer's time.
static bool may_be_huge(const char *bytes, size_t size) {
    Document document;
    Error error;
    if (!document_parse(bytes, size, &document, &error)) return false;
    Arena arena = {0};
    Value root;
    const bool huge = !document_read(&document, &(Cursor){0}, &arena, &root, &error) ||
                      has_far_corner(value_member(&root, "rooms")) || has_far_corner(value_member(&root, "solids"));
    arena_free(&arena);
    document_free(&document);
    return huge;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const WorldSource source = {.bytes = size ? (const char *)data : "", .length = size};
    if (may_be_huge(source.bytes, size)) return 0;
    WorldFile file;
    Error error = {0};
    if (!world_file_load(&source, &file, &error)) {
        const size_t length = strlen(error.message);
        fuzz_require(error.code != ERROR_NONE && length && utf8_valid_length(error.message, length) == length);
        fuzz_require(error.line && error.column);
        return 0;
    }
    schedule_apply(&file.schedule, file.world, NULL, NULL);
    for (int tick = 0; tick < TICKS; tick++) schedule_tick(&file.schedule, file.world, NULL, NULL);
    fuzz_require(world_validate(file.world, &error));
    fuzz_require(world_ledger_error(file.world) <= LEDGER_TOLERANCE);
    world_file_free(&file);
    return 0;
}
