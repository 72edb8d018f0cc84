// atmosd import on a generated save, in the game's own wordy layout, as XML and as a ZIP file.
#include "common/base/random.h"
#include "common/base/text.h"
#include "tests/bench/bench.h"

#include <expat.h>
#include <fcntl.h>
#include <math.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zip.h>

enum { SAVE_BYTES = 65000000, SIDE = 4, MODULES_IN_A_ROW = 30, PIPES = 24, LOOSE_THINGS = 30, OUTDOOR_CELLS = 16 };

// One module is a room of SIDE by SIDE cells, with its plumbing, a chip, and the cables and items of a real base.
typedef struct {
    FILE *out;
    Random random;
    long last_id;
    int module, x, z; // its number and its corner, in metres
} Generator;

static void put_vector(FILE *out, const char *tag, double x, double y, double z) {
    fprintf(out, "      <%s>\n        <x>%g</x>\n        <y>%g</y>\n        <z>%g</z>\n      </%s>\n", tag, x, y, z,
            tag);
}

static long put_thing(Generator *generator, const char *prefab, int state, double x, double y, double z,
                      const char *more) {
    FILE *out = generator->out;
    fprintf(out,
            "    <ThingSaveData xsi:type=\"StructureSaveData\">\n      <ReferenceId>%ld</ReferenceId>\n"
            "      <PrefabName>%s</PrefabName>\n      <CustomName />\n",
            ++generator->last_id, prefab);
    put_vector(out, "WorldPosition", generator->x + x, y, generator->z + z);
    fputs(
        "      <WorldRotation>\n        <x>2.68225563E-07</x>\n        <y>0</y>\n        <z>0</z>\n        <w>1</w>\n"
        "        <eulerAngles>\n          <x>0</x>\n          <y>0</y>\n          <z>0</z>\n        </eulerAngles>\n"
        "      </WorldRotation>\n      <OwnerSteamId>0</OwnerSteamId>\n      <DamageState>\n        <Brute>0</Brute>\n"
        "        <Burn>0</Burn>\n        <Toxic>0</Toxic>\n        <Decay>0</Decay>\n      </DamageState>\n",
        out);
    if (state >= 0) fprintf(out, "      <CurrentBuildState>%d</CurrentBuildState>\n", state);
    fprintf(out, "%s    </ThingSaveData>\n", more);
    return generator->last_id;
}

static void put_shell(Generator *generator, const char *on) {
    for (int along = 1; along < 2 * SIDE; along += 2) {
        for (int across = 1; across < 2 * SIDE; across += 2) {
            put_thing(generator, "StructureFrame", 2, along, -1, across, "");
            put_thing(generator, "StructureCompositeWall", 1, along, 2, across, "");
        }
        put_thing(generator, "StructureCompositeWindow", 2, along, 1, 0, "");
        put_thing(generator, "StructureWallArch", 1, along, 1, 2 * SIDE, "");
        put_thing(generator, "StructureCompositeDoor", 2, 0, 1, along, on);
    }
}

static void put_things(Generator *generator) {
    const char *on = "      <States><State><StateName>OnOff</StateName><State>1</State></State></States>\n";
    char more[512];
    put_shell(generator, on);
    for (int i = 0; i < PIPES; i++) {
        snprintf(more, sizeof more, "      <PipeNetworkId>%d</PipeNetworkId>\n",
                 2 * generator->module + 1 + (i >= PIPES / 2));
        put_thing(generator,
                  i == PIPES / 2    ? "StructureVolumePump"
                  : i % (PIPES - 1) ? "StructurePipeStraight"
                                    : "StructurePassiveVent",
                  0, 1, 0.5, 0.5 + 0.5 * i, i == PIPES / 2 ? on : more);
    }
    for (int i = 0; i < LOOSE_THINGS; i++)
        put_thing(generator, i % 3 ? "StructureCableStraight" : "ItemIronOre", i % 3 ? 0 : -1, 3, 0, 0.5 * i, "");
    snprintf(more, sizeof more, "%s      <DeviceIDs>%ld</DeviceIDs>\n", on,
             put_thing(generator, "StructureBattery", 2, 5, 0, 5, on));
    snprintf(more, sizeof more,
             "      <ParentReferenceId>%ld</ParentReferenceId>\n"
             "      <SourceCode>loop: # &#xB;\nl r0 d0 Ratio\ns db Setting r0\nyield\nj loop</SourceCode>\n",
             put_thing(generator, "StructureCircuitHousing", 0, 5, 1, 0, more));
    put_thing(generator, "ItemIntegratedCircuit10", -1, 5, 1, 0, more);
}

static void put_atmosphere(Generator *generator, int x, int y, int z, int network) {
    static const char *const gases[] = {"Oxygen", "Nitrogen",     "CarbonDioxide",  "Chlorine",     "Volatiles",
                                        "Water",  "NitrousOxide", "LiquidNitrogen", "LiquidOxygen", "Steam"};
    FILE *out = generator->out;
    fputs("    <AtmosphereSaveData>\n", out);
    put_vector(out, "Position", generator->x + x, y, generator->z + z);
    for (size_t i = 0; i < COUNT_OF(gases); i++)
        fprintf(out, "      <%s>%.17g</%s>\n", gases[i], i < 4 ? 50 + 50 * random_unit(&generator->random) : 0,
                gases[i]);
    fprintf(
        out,
        "      <Energy>%.17g</Energy>\n      <Volume>%d</Volume>\n      <NetworkReferenceId>%d</NetworkReferenceId>\n"
        "    </AtmosphereSaveData>\n",
        2e6 + 1e5 * random_unit(&generator->random), network ? 210 : 8000, network);
}

static void put_atmospheres(Generator *generator) {
    for (int i = 0; i < SIDE * SIDE + OUTDOOR_CELLS; i++)
        put_atmosphere(generator, 1 + 2 * (i % SIDE), 1 + 2 * (i / (SIDE * SIDE)), 1 + 2 * (i / SIDE % SIDE), 0);
    for (int i = 1; i <= 2; i++) put_atmosphere(generator, 0, 0, 0, 2 * generator->module + i);
}

static void put_room(Generator *generator) {
    fprintf(generator->out, "    <Room><RoomId>%d</RoomId><Grids>\n", generator->module + 1);
    for (int i = 0; i < SIDE * SIDE; i++)
        put_vector(generator->out, "Grid", 10 * (generator->x + 1 + 2 * (i % SIDE)), 10,
                   10 * (generator->z + 1 + 2 * (i / SIDE % SIDE)));
    fputs("    </Grids></Room>\n", generator->out);
}

// Returns its size.
static long generate(const char *path, int modules) {
    static const struct {
        const char *tag;
        void (*put)(Generator *);
    } sections[] = {{"Rooms", put_room}, {"AllThings", put_things}, {"Atmospheres", put_atmospheres}};
    Generator generator = {.out = fopen(path, "we")};
    insist(generator.out, NULL, path);
    fputs("<WorldData xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\">\n  <WorldSetting Id=\"Mars\" />\n",
          generator.out);
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        fprintf(generator.out, "  <%s>\n", sections[i].tag);
        for (generator.module = 0; generator.module < modules; generator.module++) {
            generator.x = generator.module % MODULES_IN_A_ROW * 4 * SIDE;
            generator.z = generator.module / MODULES_IN_A_ROW * 4 * SIDE;
            sections[i].put(&generator);
        }
        fprintf(generator.out, "  </%s>\n", sections[i].tag);
    }
    fputs("</WorldData>\n", generator.out);
    const long size = ftell(generator.out);
    insist(fclose(generator.out) == 0, NULL, path);
    return size;
}

static void pack(const char *xml, const char *path) {
    zip_t *archive = zip_open(path, ZIP_CREATE | ZIP_TRUNCATE, NULL);
    insist(archive && zip_file_add(archive, "world.xml", zip_source_file(archive, xml, 0, -1), 0) == 0 &&
               zip_close(archive) == 0,
           NULL, path);
}

static double time_bare_parse(const char *path) {
    const double started = cpu_seconds();
    FILE *file = fopen(path, "re");
    XML_Parser parser = XML_ParserCreate(NULL);
    insist(file && parser, NULL, path);
    for (size_t length = 1; length;) {
        char *bytes = XML_GetBuffer(parser, 1 << 18);
        length = fread(bytes, 1, 1 << 18, file);
        for (char *at = bytes; (at = memchr(at, '&', (size_t)(bytes + length - at)));) *at = ' ';
        insist(XML_ParseBuffer(parser, (int)length, !length) == XML_STATUS_OK, NULL, "parsing the save");
    }
    XML_ParserFree(parser);
    fclose(file);
    return cpu_seconds() - started;
}

static struct rusage run_import(const char *save, const char *output) {
    const char *const arguments[] = {"atmosd", "import", save, "--force", "-o", output, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child = 0;
    int status = 1;
    struct rusage usage = {0};
    insist(!posix_spawn(&child, ATMOS_BIN_DIR "/atmosd", &actions, NULL, (char *const *)arguments, environ) &&
               wait4(child, &status, 0, &usage) == child && !status,
           NULL, "atmosd import");
    posix_spawn_file_actions_destroy(&actions);
    return usage;
}

// Returns the peak of memory in MB.
static double time_import(const char *what, const char *save, const char *output) {
    double seconds[SAMPLES], peak_mb = 0;
    for (int i = 0; i < SAMPLES; i++) {
        const struct rusage usage = run_import(save, output);
        seconds[i] = (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                     1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
        peak_mb = fmax(peak_mb, (double)usage.ru_maxrss * 1024e-6);
    }
    report((Result){.what = what, .unit = "s", .figure = median(seconds, SAMPLES), .most = 2});
    return peak_mb;
}

void bench_import(void) {
    char folder[] = "/tmp/atmos-bench-XXXXXX", xml[64], zipped[64], output[64];
    insist(mkdtemp(folder), NULL, "making a folder");
    snprintf(xml, sizeof xml, "%s/world.xml", folder);
    snprintf(zipped, sizeof zipped, "%s/base.save", folder);
    snprintf(output, sizeof output, "%s/base.yaml", folder);
    const int tried = 10;
    insist(generate(xml, (int)(SAVE_BYTES * (long)tried / generate(xml, tried)) + 1) >= SAVE_BYTES, NULL,
           "generating 65 MB");
    pack(xml, zipped);

    double bare[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) bare[i] = time_bare_parse(xml);
    report((Result){.what = "Expat alone on a 65 MB world.xml", .unit = "s", .figure = median(bare, SAMPLES)});
    const double plain_mb = time_import("importing it", xml, output),
                 zipped_mb = time_import("importing it as a .save", zipped, output);
    report((Result){
        .what = "peak memory of either import", .unit = "MB", .figure = fmax(plain_mb, zipped_mb), .most = 150});
    insist(!unlink(xml) && !unlink(zipped) && !unlink(output) && !rmdir(folder), NULL, "cleaning up");
}
