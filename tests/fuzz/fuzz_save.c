// Any world.xml that is accepted must become a world file that loads and runs, and a report.
#include "common/tick/tick.h"
#include "server/import/report.h"
#include "server/import/write_world.h"
#include "server/worldfile/world_file.h"
#include "tests/fuzz/fuzz.h"

#include <string.h>

enum { PIECE_BYTES = 509 }; // so that tags and references fall across reads

typedef struct {
    const uint8_t *data;
    size_t left;
} Input;

static bool read_input(void *source, char *bytes, size_t size, size_t *length, Error *error) {
    (void)error;
    Input *input = source;
    fuzz_require(size >= PIECE_BYTES);
    *length = input->left < PIECE_BYTES ? input->left : PIECE_BYTES;
    if (!*length) return true;
    memcpy(bytes, input->data, *length);
    input->data += *length;
    input->left -= *length;
    return true;
}

static void check_report(const Base *base) {
    json_t *report = report_of(base);
    fuzz_require(json_is_object(json_object_get(report, "moles")));
    FILE *sink = fopen("/dev/null", "we");
    fuzz_require(sink);
    report_print(report, sink);
    fclose(sink);
    json_decref(report);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Save save;
    Error error = {0};
    if (!save_parse(read_input, &(Input){data, size}, &save, &error)) {
        fuzz_require(error.message[0]);
        return 0;
    }
    Base base;
    Text text = {0};
    base_build(&save, &base);
    write_world(&base, &text);
    check_report(&base);
    base_free(&base);

    WorldFile file;
    const bool loads = world_file_load(&(WorldSource){.bytes = text.items, .length = text.count}, &file, &error);
    if (!loads) fprintf(stderr, "%s\nline %u: %s\n", text.items, error.line, error.message);
    fuzz_require(loads);
    game_tick(file.world);
    world_file_free(&file);
    list_free(&text);
    return 0;
}
