#include "server/run/chip_trace.h"

#include "common/cli/json.h"
#include "common/cli/terminal.h"
#include "common/things/target.h"

#include <inttypes.h>

enum { CODE_COLUMNS = 36 };

static const Thing *find_housing(const World *world, const char *name, Error *error) {
    Target target;
    if (!target_find(world, name, &target, error)) return NULL;
    const Thing *thing = target.kind == TARGET_THING ? thing_at(&world->things, target.index) : NULL;
    if (thing && type_holds_chip(thing->type)) return thing;
    error_set(error, ERROR_BAD_REQUEST, NULL, "\"%.80s\" is a %s, which holds no chip", name,
              target_kind_word(world, target));
    return NULL;
}

bool chip_trace_check(const char *name, const WorldFile *file, Error *error) {
    Error cause;
    if (!name || world_file_may_spawn(file, name) || find_housing(file->world, name, &cause)) return true;
    return failure(error, cause.code, "--trace-chip: %s", cause.message);
}

static void append_values(Text *text, const char *verb, const TracedValues *values) {
    for (uint32_t i = 0; i < values->count; i++) {
        if (!i) text_printf(text, "%s%s", text->count ? "; " : "", verb);
        text_printf(text, "%s%s = %.15g", i ? ", " : " ", values->items[i].name, values->items[i].value);
    }
}

static void print_traced_line(void *context, const TracedLine *line) {
    (void)context;
    Text effects = {0};
    text_append(&effects, "", 0);
    append_values(&effects, "read", &line->read);
    append_values(&effects, "wrote", &line->wrote);
    const char *separator = effects.count ? "; " : "";
    if (line->jumps_to != NO_ID) text_printf(&effects, "%sjumped to %u", separator, line->jumps_to);
    if (line->error) text_printf(&effects, "%sfailed with %s", separator, line->error);
    progress_clear();
    printf("tick %" PRIu64 "  line %-3u  %-*s%s%s\n", line->tick, line->line, effects.count ? CODE_COLUMNS : 0,
           line->code, effects.count ? "  " : "", effects.items);
    list_free(&effects);
}

static json_t *json_of_values(const TracedValues *values) {
    json_t *json = json_object();
    for (uint32_t i = 0; i < values->count; i++)
        json_object_set_new(json, values->items[i].name, json_of_number(values->items[i].value));
    return json;
}

static void add_row(void *rows, const TracedLine *line) {
    json_t *jump = line->jumps_to == NO_ID ? NULL : json_integer(line->jumps_to);
    json_array_append_new(rows,
                          json_pack("{sI si so so so so* ss*}", "tick", (json_int_t)line->tick, "line", (int)line->line,
                                    "code", json_of_text(line->code), "read", json_of_values(&line->read), "wrote",
                                    json_of_values(&line->wrote), "jump", jump, "error", line->error));
}

void chip_trace_attach(ChipTrace *trace, const World *world) {
    const Thing *housing = trace->name ? find_housing(world, trace->name, NULL) : NULL;
    if (!housing) return;
    trace->tracer = (ChipTracer){trace->rows ? add_row : print_traced_line, trace->rows};
    chip_watch(world, housing)->tracer = &trace->tracer;
}
