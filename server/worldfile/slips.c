#include "server/worldfile/slips.h"

#include "common/base/bounds.h"
#include "common/devices/by_prefab.h"
#include "common/things/logic.h"
#include "common/things/target.h"
#include "common/things/write_notices.h"
#include "common/values/field_spec.h"

#include <string.h>

// Above this a bare number is as likely to be a cold gas in kelvins as a room in degrees Celsius.
#define MOST_DOUBTED_K 60.0

// Takes over `text`.
static void add_slip(Loader *loader, const char *code, uint32_t line, Text text, ThingRef while_running) {
    WorldFile *file = loader->file;
    const char *kept = arena_copy_string(&file->arena, text.items, text.count);
    list_push(&file->slips, (Slip){code, kept, line, while_running});
    list_free(&text);
}

static void check_temperature(Loader *loader, const Value *key, const Value *value) {
    double kelvins = 0;
    const char *unit = value->kind == VALUE_STRING ? scan_number(value->string, &kelvins) : NULL;
    if (!unit || *unit || kelvins > MOST_DOUBTED_K) return;
    // An import writes a cold gas in full, or as the least that there is.
    if (value->count > strlen("20.25") || kelvins <= MIN_TEMPERATURE_K) return;
    Text text = {0};
    text_printf(&text, "%s %g has no unit, so it is %g K, or %g C; write \"%g C\", or \"%g K\" if that is meant",
                key->string, kelvins, kelvins, kelvins - 273.15, kelvins, kelvins);
    add_slip(loader, "bare_temperature", value->line, text, (ThingRef){0});
}

void find_bare_temperatures(Loader *loader, const Value *value) {
    if (!loader->source->finds_slips) return;
    for (size_t i = 0; value->kind == VALUE_LIST && i < value->count; i++)
        find_bare_temperatures(loader, &value->items[i]);
    // In `logic`, Temperature is a field, and in `resume` it may be a script's alias.
    for (size_t i = 0; value->kind == VALUE_MAP && i < value->count; i++) {
        const Value *key = &value->items[2 * i];
        if (value_is_word(key, "temperature") || value_is_word(key, "noon_temperature"))
            check_temperature(loader, key, key + 1);
        else if (!value_is_word(key, "logic") && !value_is_word(key, "resume"))
            find_bare_temperatures(loader, key + 1);
    }
}

static void check_range(Loader *loader, uint32_t line, const Thing *thing, Field field, double value) {
    const Member *member = type_find_field(thing->type, field);
    if (!member || member->access == READ_ONLY || !(value < member->least || value > member->most)) return;
    const bool is_high = value > member->most;
    Text text = {0};
    text_printf(&text, "%s %.10g of ", field_table[field].name, value);
    append_thing(loader->world, thing, &text);
    text_printf(&text, " is cut to %.10g, the %s that it takes", is_high ? member->most : member->least,
                is_high ? "most" : "least");
    add_slip(loader, field == FIELD_Setting ? "setting_cut" : "value_cut", line, text, (ThingRef){0});
}

static bool is_stated_off(const ThingSpec *spec) {
    for (uint32_t i = 0; i < spec->logic_count; i++)
        if (spec->logic[i].field == FIELD_On) return spec->logic[i].value == 0;
    return false;
}

// A device may be a spare until it runs. A pump with one end joined is half finished, unless it is put out of use.
static void check_pipes(Loader *loader, uint32_t line, const ThingSpec *spec, const Thing *thing) {
    const ThingType *type = thing->type;
    if (!(type->traits & (TRAIT(VENT) | TRAIT(PUMP) | TRAIT(FILTER) | TRAIT(VALVE)))) return;
    Text lacking = {0};
    bool has_any = false;
    for (int port = 0; port < PIPE_PORT_COUNT; port++) {
        has_any |= thing->pipes[port] != NO_ID;
        if (type_has_port(type, (Port)port) && thing->pipes[port] == NO_ID)
            text_printf(&lacking, "%s\"%s\"", lacking.count ? " or " : "", type->ports[port].name);
    }
    if (!lacking.count) return;
    Text text = {0};
    append_thing(loader->world, thing, &text);
    text_printf(&text, " has no %s, so it moves no gas; name a pipe network there", lacking.items);
    list_free(&lacking);
    const bool always_matters = (has_any && type->traits & TRAIT(PUMP) && !is_stated_off(spec)) ||
                                !type_find_field(type, FIELD_On) || type->traits & TRAIT(IGNORES_ON);
    add_slip(loader, "no_pipe", line, text, always_matters ? (ThingRef){0} : thing_ref(thing));
}

static void check_prefab_volume(Loader *loader, const Value *item, const ThingSpec *spec, const Thing *thing) {
    const PrefabInfo *prefab = thing->prefab_info;
    if (!prefab || !spec->prefab || value_member(item, "volume") || thing_kind_of_prefab(spec->prefab) != spec->kind)
        return;
    if (!(spec->volume_l > 0 && prefab->volume_l > 0) || spec->volume_l == prefab->volume_l) return;
    Text text = {0};
    append_thing(loader->world, thing, &text);
    text_printf(&text, " has its type's volume of %g L, and a %s holds %g L; leave out \"type\" to get that",
                spec->volume_l, prefab->name, prefab->volume_l);
    add_slip(loader, "prefab_volume", item->line, text, (ThingRef){0});
}

void find_thing_slips(Loader *loader, const Value *item, const ThingSpec *spec, ThingRef thing) {
    const Thing *built = loader->source->finds_slips ? thing_of(&loader->world->things, thing) : NULL;
    if (!built) return;
    for (uint32_t i = 0; i < spec->logic_count; i++)
        check_range(loader, item->line, built, spec->logic[i].field, spec->logic[i].value);
    check_pipes(loader, item->line, spec, built);
    check_prefab_volume(loader, item, spec, built);
}

void find_event_slips(Loader *loader, const Event *event) {
    if (!loader->source->finds_slips || strcmp(event->command->name, "set") != 0) return;
    const Value *arguments = event->arguments.items;
    Target target;
    Field field = FIELD_None;
    double value = 0;
    if (path_find(loader->world, arguments[0].string, &target, &field, NULL) && target.kind == TARGET_THING &&
        read_field_value(&arguments[1], field, &value, NULL))
        check_range(loader, event->line, thing_at(&loader->world->things, target.index), field, value);
}
