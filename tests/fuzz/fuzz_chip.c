// Any bytes as a script. One that loads runs among a device of every type, in two worlds that must stay alike:
// the second takes the general path for every line, and its chip is saved and restored after every tick.
#include "common/devices/catalogue.h"
#include "common/ic10/check.h"
#include "common/ic10/chip.h"
#include "common/ic10/housing.h"
#include "common/state/hash.h"
#include "common/things/spawn.h"
#include "common/tick/tick.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/building.h"

#include <string.h>

enum { TICKS = 4 };

static void require_printable(const char *text) {
    fuzz_require(utf8_valid_length(text, strlen(text)) == strlen(text));
    for (const char *at = text; *at; at++) fuzz_require((unsigned char)*at >= ' ');
}

static World *station_with(const char *source, Thing **housing) {
    World *world = building_begin(ROLE_AUTHORITY, &(WorldSpec){.name = "fuzz"});
    const GasSpec air = gas_spec_air();
    fuzz_require(build_room(builder_of(world), &(RoomSpec){.name = "hab", .walls = true, .gas = air}, NULL));
    fuzz_require(build_pipe_network(builder_of(world), "a", 100, &air, NULL) &&
                 build_pipe_network(builder_of(world), "b", 50, &air, NULL));
    ThingRef ref = {0};
    for (ThingKind kind = THING_NONE + 1; kind < THING_KIND_COUNT; kind++) {
        if (!type_is_device(thing_types[kind])) continue;
        ThingSpec spec = thing_spec_default(kind);
        spec.name = thing_types[kind]->name;
        if (thing_types[kind]->needs_prefab) spec.prefab = "StructureNitrolyzer";
        spec.at.x = thing_types[kind]->stands == STANDS_ON_FACE ? (int32_t)kind : 0;
        for (unsigned port = 0; port < PIPE_PORT_COUNT; port++)
            if (type_has_port(thing_types[kind], (Port)port)) spec.pipes[port] = port < PORT_OUTPUT ? "a" : "b";
        if (kind == THING_IC_HOUSING) spec_add_key(&spec, "source", value_of_text(source));
        fuzz_require(building_add(world, &spec, kind == THING_IC_HOUSING ? &ref : NULL, NULL));
    }
    ThingSpec pins = thing_spec_default(THING_IC_HOUSING);
    const char *const devices[] = {"active_vent", "force_field_door", "gas_sensor", "volume_pump", "button"};
    spec_add_key(&pins, "pins", value_of_pins(devices, COUNT_OF(devices)));
    fuzz_require(world_connect(world, ref, &pins, NULL) && build_finish(builder_of(world), NULL));
    *housing = thing_of(&world->things, ref);
    return world;
}

static void save_and_restore(World *world, Thing *housing) {
    Chip *old = chip_of(housing);
    const ChipState state = chip_state(old);
    housing->chip = allocate_zeroed(1, sizeof(Chip));
    memcpy(housing->chip->pins, old->pins, sizeof old->pins);
    fuzz_require(housing_load(world, housing, old->program->source, NULL, NULL));
    fuzz_require(chip_restore(housing->chip, &state, NULL));
    chip_free(old);
}

static void run_both_ways(const char *source) {
    Thing *quick_housing, *general_housing;
    World *quick = station_with(source, &quick_housing), *general = station_with(source, &general_housing);
    Program *program = chip_of(general_housing)->program;
    for (uint32_t line = 0; line < program->statements.count; line++) program->quick[line].code = QUICK_GENERAL;
    for (int tick = 0; tick < TICKS; tick++) {
        game_tick(quick);
        game_tick(general);
        save_and_restore(general, general_housing);
    }
    fuzz_require(world_hash(quick) == world_hash(general));
    fuzz_require(world_ledger_error(quick) < LEDGER_TOLERANCE);
    for (uint32_t i = 0; i < quick->notices.list.count; i++) require_printable(quick->notices.list.items[i].text);
    world_destroy(quick);
    world_destroy(general);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Text source = {0};
    text_append(&source, (const char *)data, size);
    ScriptReport report;
    if (script_check(&thing_type_table, source.items, size, &report))
        run_both_ways(source.items);
    else
        require_printable(report.error.text);
    for (uint32_t i = 0; i < report.warnings.count; i++) require_printable(report.warnings.items[i].text);
    script_report_free(&report);
    list_free(&source);
    return 0;
}
