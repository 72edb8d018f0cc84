// Usage: decode_frames RECORDING [X Y Z]...
// The C side of client/web/test/frames.test.mjs. It prints lines of JSON: the hash that the C replica works out after
// each recorded frame, then what it holds for each cell named.
#include "client/atmos.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_RECORDING_BYTES = 64 << 20 };

static void print_hash(void *context, const AtmosFrame *frame) {
    AtmosReplica *const *replica = context;
    printf("{\"tick\": %" PRIu64 ", \"hash\": %" PRIu32 "}\n", frame->tick, atmos_replica_hash(*replica));
}

static int32_t coordinate(const char *text) { return (int32_t)strtol(text, NULL, 10); }

static void print_cell(const AtmosReplica *replica, char *const *words) {
    const AtmosCoord at = {coordinate(words[0]), coordinate(words[1]), coordinate(words[2])};
    AtmosSample sample;
    if (!atmos_replica_cell(replica, at, &sample)) {
        puts("null");
        return;
    }
    printf("[%.17g, %.17g", sample.pressure_kpa, sample.temperature_k);
    for (int species = 0; species < ATMOS_SPECIES_COUNT; species++) printf(", %.17g", sample.shares[species]);
    puts("]");
}

int main(int argc, char **argv) {
    FILE *file = argc > 1 ? fopen(argv[1], "rb") : NULL;
    if (!file) {
        perror("decode_frames");
        return 2;
    }
    static char bytes[MAX_RECORDING_BYTES];
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);

    AtmosReplica *replica = NULL;
    replica = atmos_replica_create(&(AtmosListener){.context = &replica, .on_frame = print_hash});
    AtmosError error;
    const bool applied = atmos_replica_apply(replica, bytes, size, &error);
    if (!applied) fprintf(stderr, "%s\n", error.message);
    for (int word = 2; word + 2 < argc; word += 3) print_cell(replica, argv + word);
    atmos_replica_destroy(replica);
    return applied ? 0 : 1;
}
