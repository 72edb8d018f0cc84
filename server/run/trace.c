#include "server/run/trace.h"

#include "common/cli/json.h"
#include "common/cli/terminal.h"
#include "common/ic10/aliases.h"
#include "common/questions/inspect.h"

#include <inttypes.h>
#include <string.h>

static void add_columns(Trace *trace, const Usage *usage, const char *paths) {
    for (const char *at = paths + strspn(paths, ", "); *at; at += strspn(at, ", ")) {
        Text path = {0};
        text_append(&path, at, strcspn(at, ", "));
        at += path.count;
        TraceColumn column = {.path = path.items};
        Error error;
        if (!path_split(column.path, column.target, &column.field, &error)) {
            if (error.code != ERROR_NOT_FOUND) usage_error(usage, "--trace: %s", error.message);
            column.field = FIELD_None; // it may be a script's alias, which only the world can tell
        }
        list_push(&trace->columns, column);
    }
}

Trace trace_from_option(const Arguments *arguments, size_t option) {
    Trace trace = {0};
    for (uint32_t i = 0; i < arguments->given.count; i++)
        if (arguments->given.items[i].option == option)
            add_columns(&trace, arguments->usage, arguments->given.items[i].value);
    if (arguments->values[option] && !trace.columns.count)
        usage_error(arguments->usage, "--trace needs a path, such as hab.Pressure");
    return trace;
}

void trace_free(Trace *trace) {
    for (uint32_t i = 0; i < trace->columns.count; i++) free(trace->columns.items[i].path);
    list_free(&trace->columns);
    list_free(&trace->row);
}

static bool read_column(const TraceColumn *column, World *world, double *value) {
    Target target;
    return (target_find(world, column->target, &target, NULL) &&
            target_get(world, target, column->field, value, NULL)) ||
           alias_path_get(world, column->path, value);
}

// Names and paths hold no quotes or commas, but a spreadsheet would take a leading minus for a formula.
static void append_name(Text *row, const char *name) { text_printf(row, "%s%s", name[0] == '-' ? "'" : "", name); }

static void append_header(Trace *trace) {
    text_printf(&trace->row, "%stick", trace->names_world ? "world," : "");
    for (uint32_t i = 0; i < trace->columns.count; i++) {
        text_append(&trace->row, ",", 1);
        append_name(&trace->row, trace->columns.items[i].path);
    }
    text_append(&trace->row, "\n", 1);
    trace->has_header = true;
}

void trace_print_row(Trace *trace, World *world) {
    if (!trace->columns.count) return;
    Text *row = &trace->row;
    row->count = 0;
    if (!trace->has_header) append_header(trace);
    if (trace->names_world) append_name(row, world->name);
    text_printf(row, "%s%" PRIu64, trace->names_world ? "," : "", world->tick);
    for (uint32_t i = 0; i < trace->columns.count; i++) {
        double value;
        text_append(row, ",", 1);
        // More digits would show only the rounding of doubles, but an id needs all of its own.
        if (read_column(&trace->columns.items[i], world, &value))
            text_printf(row, trace->columns.items[i].field == FIELD_ReferenceId ? "%.0f" : "%.15g", value);
    }
    progress_clear();
    puts(row->items);
}

json_t *trace_json_row(const Trace *trace, World *world) {
    json_t *row = json_pack("{sI}", "tick", (json_int_t)world->tick);
    for (uint32_t i = 0; i < trace->columns.count; i++) {
        const TraceColumn *column = &trace->columns.items[i];
        double value;
        json_object_set_new(row, column->path,
                            read_column(column, world, &value) ? json_of_number(value) : json_null());
    }
    return row;
}
