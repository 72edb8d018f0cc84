#include "common/things/write_notices.h"

#include <stdarg.h>
#include <stdio.h>

void append_line_number(Text *text, uint32_t line) { text_printf(text, "line %u (counting from 0)", line); }

static ScriptPosition position_of(const Thing *housing) { return housing->type->script_position(housing); }

WriteOrigin current_origin(const World *world) {
    if (world->things.acting_unit) return (WriteOrigin){.housing = thing_ref(world->things.acting_unit)};
    const Thing *housing = world->things.running_chip;
    return housing ? (WriteOrigin){thing_ref(housing), position_of(housing).line, false}
                   : (WriteOrigin){.is_logic = world->things.being_spawned};
}

void append_thing(const World *world, const Thing *thing, Text *text) {
    const char *quote = thing->name ? "\"" : "";
    text_printf(text, "%s %s%s", thing->type->name, thing->name || thing->reference_id ? "" : "at ", quote);
    thing_append_target(world, thing, text);
    text_printf(text, "%s", quote);
}

void append_script(const World *world, const Thing *housing, Text *text) {
    if (position_of(housing).file_name) {
        text_append_printable(text, position_of(housing).file_name);
        text_printf(text, " in ");
    }
    append_thing(world, housing, text);
}

void append_origin(const World *world, WriteOrigin origin, Text *text) {
    const Thing *housing = thing_of(&world->things, origin.housing);
    if (!housing) {
        text_printf(text, origin.is_logic ? "its own logic" : origin.housing.serial ? "a script" : "a command");
        return;
    }
    if (!type_holds_chip(housing->type)) {
        append_thing(world, housing, text);
        return;
    }
    append_script(world, housing, text);
    text_printf(text, ", ");
    append_line_number(text, origin.line);
}

bool write_notice_is_new(World *world, const char *code, const Thing *thing) {
    const Thing *housing = world->things.running_chip;
    if (!housing) return notice_is_new(world, code, thing->serial);
    const ScriptPosition position = position_of(housing);
    return notice_is_new(world, code, position.source_hash + ((uint64_t)housing->serial << 32 | position.line));
}

__attribute__((format(printf, 5, 0))) static void finish(World *world, const char *code, const Thing *thing,
                                                         Text *start, const char *format, va_list arguments) {
    char rest[1024];
    vsnprintf(rest, sizeof rest, format, arguments);
    notice_add(world, code, subject_of_thing(thing), "%s: %s", start->items, rest);
    list_free(start);
}

void write_notice_add(World *world, const char *code, const Thing *thing, Field field, const char *format, ...) {
    Text start = {0};
    text_printf(&start, "%s written to ", field_table[field].name);
    append_thing(world, thing, &start);
    text_printf(&start, " by ");
    append_origin(world, current_origin(world), &start);
    va_list arguments;
    va_start(arguments, format);
    finish(world, code, thing, &start, format, arguments);
    va_end(arguments);
}

void chip_notice_add(World *world, const char *code, const char *format, ...) {
    Text start = {0};
    append_origin(world, current_origin(world), &start);
    va_list arguments;
    va_start(arguments, format);
    finish(world, code, world->things.running_chip, &start, format, arguments);
    va_end(arguments);
}
