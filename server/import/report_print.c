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

static void print_clock(json_t *clock, FILE *stream) {
    if (json_is_null(clock)) {
        print_line(stream, STYLE_PLAIN, "  no day or night: the save has no clock, or its planet is unknown");
        return;
    }
    print_line(stream, STYLE_PLAIN, "  a day of %.0f ticks, %.0f degrees after sunrise", number_at(clock, "day_ticks"),
               number_at(clock, "angle"));
    if (number_at(clock, "moved") != 0)
        print_line(stream, STYLE_PLAIN,
                   "  the sun is moved %+.0f degrees from the save's clock, to fit the air outdoors",
                   number_at(clock, "moved"));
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
    print_clock(json_object_get(report, "clock"), paragraph->stream);
    add_count(paragraph, imported, "rooms", "room", "");
    add_count(paragraph, imported, "cells", "cell", "");
    add_count(paragraph, imported, "pipes", "pipe network", "");
    add_count(paragraph, imported, "cables", "cable network", "");
    end_line(paragraph, "");
    add_counts(paragraph, json_object_get(imported, "things"));
    end_line(paragraph, "");
    json_t *merged = json_object_get(report, "merged");
    add_count(paragraph, merged, "pipe_pieces", "pipe piece", " as volume");
    add_count(paragraph, merged, "filters", "filter", "");
    add_count(paragraph, merged, "chips", "script", "");
    add_count(paragraph, merged, "doubled_structures", "doubled structure", " merged");
    end_line(paragraph, "");
}

static double total_of(json_t *counts) {
    double total = 0;
    const char *kind;
    json_t *count;
    json_object_foreach(counts, kind, count) total += json_number_value(count);
    return total;
}

// Whatever has a pipe, a cable or a script is imported, so these can change no answer.
static void print_left_out(json_t *left_out, FILE *stream) {
    const double structures = total_of(json_object_get(left_out, "structures"));
    const double items = total_of(json_object_get(left_out, "items"));
    if (structures + items == 0) return;
    print_line(stream, STYLE_BOLD, "Left out");
    print_line(stream, STYLE_PLAIN,
               "  lockers, signs, chutes and the like: %.0f; items: %.0f (--json counts each kind)", structures, items);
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

static const GuessWords *words_for(const char *code) {
    size_t row = 0;
    while (row + 1 < GUESS_KIND_COUNT && strcmp(guess_words[row].code, code) != 0) row++;
    return &guess_words[row];
}

static void add_guess(Paragraph *paragraph, json_t *guess) {
    Coord at = {0};
    json_unpack(json_object_get(guess, "at"), "[iii]", &at.x, &at.y, &at.z);
    const char *name = text_at(guess, "name"), *face = text_at(guess, "face"), *network = text_at(guess, "network");
    const double faces = number_at(guess, "faces");
    if (faces > 0)
        add_entry(paragraph, "%.0f of %s %s [%d, %d, %d]", faces, name, faces > 1 ? "from" : "at", at.x, at.y, at.z);
    else
        add_entry(paragraph, "%.80s%s[%d, %d, %d]%s%s%s%s", name ? name : "", name ? " at " : "", at.x, at.y, at.z,
                  face ? " " : "", face ? face : "", network ? " on " : "", network ? network : "");
}

static void print_guesses(json_t *guesses, Weight weight, const char *title, FILE *stream) {
    Paragraph paragraph = {.stream = stream, .indent = "    "};
    const GuessWords *previous = NULL;
    for (size_t i = 0; i < json_array_size(guesses); i++) {
        json_t *guess = json_array_get(guesses, i);
        const GuessWords *words = words_for(text_at(guess, "code"));
        if (words->weight != weight) continue;
        if (!previous) print_line(stream, STYLE_BOLD, "%s", title);
        if (words != previous) {
            end_line(&paragraph, "");
            print_line(stream, STYLE_PLAIN, "  %s:", words->heading);
        }
        previous = words;
        add_guess(&paragraph, guess);
    }
    end_line(&paragraph, "");
}

void report_print(json_t *report, FILE *stream) {
    json_t *guesses = json_object_get(report, "guesses");
    print_guesses(guesses, WEIGHT_NOTICE, "Not as in the game", stream);
    print_guesses(guesses, WEIGHT_GUESS, "Guessed", stream);
    print_guesses(guesses, WEIGHT_NOTE, "Found in the save", stream);
    print_imported(report, &(Paragraph){.stream = stream, .indent = "  "});
    print_moles(json_object_get(report, "moles"), stream);
    print_left_out(json_object_get(report, "left_out"), stream);
}
