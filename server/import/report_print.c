#include "common/cli/terminal.h"
#include "server/import/report.h"

#include <stdarg.h>
#include <string.h>

enum { LINE_WIDTH = 100 };

// Entries that are joined by commas and wrapped.
typedef struct {
    FILE *stream;
    const char *indent;
    Text line;
} Paragraph;

static void end_line(Paragraph *paragraph, const char *ending) {
    if (paragraph->line.count)
        print_line(paragraph->stream, STYLE_PLAIN, "%s%s%s", paragraph->indent, paragraph->line.items, ending);
    list_free(&paragraph->line);
}

__attribute__((format(printf, 2, 3))) static void add_entry(Paragraph *paragraph, const char *format, ...) {
    char entry[2 * LINE_WIDTH];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(entry, sizeof entry, format, arguments);
    va_end(arguments);
    if (strlen(paragraph->indent) + paragraph->line.count + strlen(entry) + strlen(", ,") > LINE_WIDTH)
        end_line(paragraph, ",");
    text_printf(&paragraph->line, "%s%s", paragraph->line.count ? ", " : "", entry);
}

static double number_at(json_t *object, const char *key) { return json_number_value(json_object_get(object, key)); }
static const char *text_at(json_t *object, const char *key) { return json_string_value(json_object_get(object, key)); }

static void add_count(Paragraph *paragraph, json_t *object, const char *key, const char *noun, const char *rest) {
    const double count = number_at(object, key);
    if (count > 0) add_entry(paragraph, "%.0f %s%s%s", count, noun, count == 1 ? "" : "s", rest);
}

static void add_counts(Paragraph *paragraph, json_t *counts) {
    const char *kind;
    json_t *count;
    json_object_foreach(counts, kind, count) add_entry(paragraph, "%.0f %s", json_number_value(count), kind);
}

static void print_imported(json_t *report, Paragraph *paragraph) {
    json_t *planet = json_object_get(report, "planet"), *imported = json_object_get(report, "imported");
    const char *version = text_at(report, "game_version"), *saved = text_at(planet, "saved");
    const char *preset = text_at(planet, "preset"), *doubt = text_at(planet, "doubt");
    print_line(paragraph->stream, STYLE_BOLD, "Imported%s%.40s", version ? " from game version " : "",
               version ? version : "");
    print_line(paragraph->stream, STYLE_PLAIN, "  planet %.60s%s%s",
               preset  ? preset
               : saved ? saved
                       : "with no name",
               preset ? "" : ": ",
               preset  ? ""
               : doubt ? doubt
                       : "its gas is the save's");
    add_count(paragraph, imported, "rooms", "room", "");
    add_count(paragraph, imported, "cells", "cell", "");
    add_count(paragraph, imported, "pipes", "pipe network", "");
    end_line(paragraph, "");
    add_counts(paragraph, json_object_get(imported, "things"));
    end_line(paragraph, "");
    json_t *merged = json_object_get(report, "merged");
    add_count(paragraph, merged, "pipe_pieces", "pipe piece", " as volume");
    add_count(paragraph, merged, "filters", "filter", "");
    add_count(paragraph, merged, "chips", "script", " to start from the first line");
    add_count(paragraph, merged, "doubled_structures", "doubled structure", " merged");
    end_line(paragraph, "");
    print_line(paragraph->stream, STYLE_PLAIN, "  Everything is on mains, and off_cuts_power is set.");
}

static void print_left_out(json_t *left_out, Paragraph *paragraph) {
    json_t *structures = json_object_get(left_out, "structures"), *items = json_object_get(left_out, "items"), *count;
    if (!json_object_size(structures) && !json_object_size(items)) return;
    print_line(paragraph->stream, STYLE_BOLD, "Left out");
    add_counts(paragraph, structures);
    end_line(paragraph, "");
    double item_count = 0;
    const char *kind;
    json_object_foreach(items, kind, count) item_count += json_number_value(count);
    if (item_count > 0)
        print_line(paragraph->stream, STYLE_PLAIN, "  items and other loose things: %.0f (--json counts each kind)",
                   item_count);
}

static void print_moles(json_t *moles, FILE *stream) {
    static const char *const causes[][2] = {{"devices", "in devices that are not simulated"},
                                            {"items", "in canisters, suits and other loose things"},
                                            {"misplaced", "inside finished frames, saved twice or out of range"},
                                            {"unknown_gases", "of unknown gases"}};
    print_line(stream, STYLE_BOLD, "Gas");
    print_line(stream, STYLE_PLAIN, "  %.3f mol in the save = %.3f mol imported + %.3f mol left out",
               number_at(moles, "in_save"), number_at(moles, "imported"), number_at(moles, "left_out"));
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        const double amount = number_at(json_object_get(moles, "left_out_in"), causes[i][0]);
        if (amount > 0) print_line(stream, STYLE_PLAIN, "    %.3f mol %s", amount, causes[i][1]);
    }
}

static const char *heading_for(const char *code) {
    static const char *const headings[][2] = {
#define X(constant, code, text) {code, text},
        GUESSES(X)
#undef X
    };
    size_t row = 0;
    while (row + 1 < COUNT_OF(headings) && strcmp(headings[row][0], code) != 0) row++;
    return headings[row][1];
}

static void add_guess(Paragraph *paragraph, json_t *guess) {
    Coord at = {0};
    json_unpack(json_object_get(guess, "at"), "[iii]", &at.x, &at.y, &at.z);
    const char *name = text_at(guess, "name"), *face = text_at(guess, "face");
    const double faces = number_at(guess, "faces");
    if (faces > 0)
        add_entry(paragraph, "%.0f of %s %s [%d, %d, %d]", faces, name, faces > 1 ? "from" : "at", at.x, at.y, at.z);
    else
        add_entry(paragraph, "%.80s%s[%d, %d, %d]%s%s", name ? name : "", name ? " at " : "", at.x, at.y, at.z,
                  face ? " " : "", face ? face : "");
}

static void print_guesses(json_t *guesses, FILE *stream) {
    Paragraph paragraph = {.stream = stream, .indent = "    "};
    const char *heading = NULL;
    for (size_t i = 0; i < json_array_size(guesses); i++) {
        json_t *guess = json_array_get(guesses, i);
        if (!i) print_line(stream, STYLE_BOLD, "Guessed");
        if (heading != heading_for(text_at(guess, "code"))) {
            heading = heading_for(text_at(guess, "code"));
            end_line(&paragraph, "");
            print_line(stream, STYLE_PLAIN, "  %s:", heading);
        }
        add_guess(&paragraph, guess);
    }
    end_line(&paragraph, "");
}

void report_print(json_t *report, FILE *stream) {
    Paragraph paragraph = {.stream = stream, .indent = "  "};
    print_imported(report, &paragraph);
    print_left_out(json_object_get(report, "left_out"), &paragraph);
    print_moles(json_object_get(report, "moles"), stream);
    print_guesses(json_object_get(report, "guesses"), stream);
}
