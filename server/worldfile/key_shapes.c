#include "server/worldfile/key_shapes.h"

#include "common/base/text.h"

#include <assert.h>
#include <string.h>

// Shapes are JSON, written with ' for ".
#define A(definition) "{'$ref': '#/definitions/" definition "'}"
#define LIST_OF(shape) "{'type': 'array', 'items': " shape "}"
#define SECTION(shape) "{'type': ['array', 'null'], 'items': " shape "}"
#define TUPLE(shape, count) "{'type': 'array', 'items': " shape ", 'minItems': " #count ", 'maxItems': " #count "}"
#define EITHER(first, second) "{'anyOf': [" first ", " second "]}"
#define WORDS(words) "{'enum': [" words "]}"
#define TEXT "{'type': ['string', 'number']}"

typedef struct {
    const char *key; // "owner.key" comes before a plain "key", which serves every other owner
    const char *shape, *help;
} Row;

static const Row plain[] = {
    {"name", "{'type': ['string', 'integer'], 'pattern': '^[A-Za-z0-9_-]+$', 'maxLength': 64}", NULL},
    {"whole", "{'type': ['integer', 'string'], 'pattern': '^[-+]?[0-9]'}", NULL},
    {"quantity", "{'type': ['number', 'string'], 'pattern': '^[-+]?[.]?[0-9]'}", NULL},
    {"boolean", WORDS("true, false, 'true', 'false', 'yes', 'no', 'on', 'off', 0, 1"), NULL},
    {"value", "{'type': ['number', 'string', 'boolean']}", NULL},
    {"coord", TUPLE(A("whole"), 3), NULL},
    {"path", "{'type': 'string', 'pattern': '^[^.]+[.].+$'}", NULL},
    {"item", "{'type': ['string', 'object', 'null'], 'required': ['prefab']}", NULL},
};

static const Row rows[] = {
    {"version", A("whole"), "The version of this format: 1"},
    {"name", A("name"), "Letters, digits, _ and -"},
    {"planet", A("planet"), "What is outdoors: a planet's name, or a gas for 8000 L of it"},
    {"seed", A("whole"), "For force fields' jitter and chips' rand"},
    {"day", EITHER(A("boolean"), A("day")), "Moves the sun"},
    {"radiation_curve", LIST_OF(TUPLE(A("quantity"), 2)), "Knots of kelvins and a rate"},
    {"rules", A("rules"), "Switches rules on and off"},
    {"world.ticks", A("whole"), "How long atmosd run goes on, in ticks of 0.5 s"},
    {"caveats", SECTION(TEXT), "Sentences, each given as a notice"},
    {"saved", "{'type': 'object'}", "State that an export wrote, which overrides the other keys"},
    {"solids", SECTION(A("solid")), "Boxes of rock"},
    {"rooms", SECTION(A("room")), "Named sets of cells"},
    {"world.cells", SECTION(A("cell")), "Single cells with a volume or a gas of their own"},
    {"pipes", SECTION(A("pipe")), "Pipe networks"},
    {"cables", SECTION(A("cable")), "Cable networks"},
    {"rockets", SECTION(A("rocket")), "Rockets, on which things can ride"},
    {"things", SECTION(A("thing")), "Walls, doors, pipes and devices"},
    {"events", SECTION(A("event")), "Commands, each at a tick"},
    {"expect", SECTION(A("expectation")), "What atmosd run checks"},

    {"length", A("whole"), "Of a day, in ticks"},
    {"angle", A("quantity"), "Of the sun at tick 0, in degrees"},
    {"tilt", A("quantity"), "Of the sun's path, in degrees"},
    {"held", A("boolean"), "Whether the sun stands still"},
    {"noon_temperature", A("quantity"), "Of the planet's air; kelvins, or as 20 C"},
    {"irradiance", A("quantity"), "Of the sun, in W/m2"},
    {"blends_at_dusk", A("boolean"), "Whether the planet stays warm all day, as Mars does"},

    {"pressure", A("quantity"), "In kPa, or as 2 MPa"},
    {"temperature", A("quantity"), "In kelvins, or as 20 C"},
    {"mix", A("amounts"), "Each gas's share"},
    {"moles", A("amounts"), "Each gas's or liquid's amount"},
    {"gas", A("gas"), "What it holds at first"},

    {"expectation.from", A("whole"), "The first tick that counts for by"},
    {"from", A("coord"), "One corner, as [x, y, z]"},
    {"to", A("coord"), "The opposite corner"},
    {"cells", LIST_OF(A("coord")), "Its cells, in place of from and to"},
    {"walls", A("boolean"), "Whether walls are built around it"},
    {"at", A("coord"), "Its cell, as [x, y, z], with y up"},
    {"volume", A("quantity"), "In litres"},
    {"liquid", A("boolean"), "Whether it is made for liquid"},
    {"supply", A("quantity"), "Power that comes from no generator, in watts"},
    {"rating", A("quantity"), "What its weakest cable carries, in watts"},
    {"fuse", A("quantity"), "What its weakest fuse carries, in watts"},
    {"broken", WORDS("'fuse', 'cable'"), "What has blown or burnt"},
    {"rocket.state", A("value"), "OnLaunchMount, Launching, InSpace or Landing"},
    {"altitude", A("whole"), "In cells above its launch mount"},
    {"speed", A("whole"), "In cells a tick"},

    {"type", A("type"), "What it is"},
    {"prefab", EITHER(A("prefab"), TEXT), "The game's name for it, which can stand in place of type"},
    {"id", A("whole"), "Its ReferenceId"},
    {"label", TEXT, "What NameHash is made from"},
    {"build_state", A("whole"), "How far it is built"},
    {"cable", A("name"), "The cable network of its power and its data"},
    {"logic", A("fields"), "The first values of its fields"},
    {"power", A("name"), "The cable network that powers it, or none"},
    {"data", EITHER(A("name"), LIST_OF(A("name"))), "The cable networks on which chips reach it, or none"},
    {"powered", A("boolean"), "Its Power until the first tick"},
    {"power_output", A("name"), "The cable network that it feeds"},
    {"face", A("face"), "The face of its cell on which it stands"},
    {"rocket", A("name"), "The rocket on which it rides"},
    {"script", TEXT, "An IC10 file, from this file's folder"},
    {"source", TEXT, "IC10 text"},
    {"pins", A("pins"), "The things on its pins"},
    {"resume", A("resume"), "Starts its chip in mid-script"},
    {"slots", "{'type': ['array', 'object'], 'items': " A("item") ", 'additionalProperties': " A("item") "}",
     "Its items, from slot 0 or by slot number"},
    {"reagents", "{'type': 'object'}", "Its reagents, such as {Iron: 25}"},
    {"offset", TUPLE(A("quantity"), 3), "Metres from the centre of its cell"},
    {"forward", A("face"), "Where its own z points"},
    {"up", A("face"), "Where its own y points"},
    {"insulated", A("boolean"), "Whether it exchanges no heat"},
    {"thermal", A("thermal"), "Its own factors of heat exchange"},
    {"max_pressure", EITHER(A("quantity"), WORDS("'none'")), "The difference in pressure that it holds, in kPa"},
    {"health", A("quantity"), "100 when whole"},
    {"burst", A("boolean"), "Whether it has burst"},

    {"tick", A("whole"), "A tick, of 0.5 s"},
    {"every", A("whole"), "Repeats it after this many ticks"},
    {"get", A("path"), "TARGET.Field, such as hab.Pressure"},
    {"is", A("value"), "The value that it must have"},
    {"within", A("quantity"), "How far it may be from is"},
    {"min", A("value"), "The least that it may be"},
    {"max", A("value"), "The most that it may be"},
    {"ticks", TUPLE(A("whole"), 2), "It holds at every tick of [first, last]"},
    {"by", A("whole"), "It holds at some tick up to this one"},
    {"alarm", A("alarm"), "An alarm that must stand"},
    {"no_alarm", A("alarm"), "An alarm that must not stand"},
    {"target", TEXT, "The room, network or thing that the alarm is about"},
    {"when", A("condition"), "Only ticks at which this holds count"},
};

static json_t *parse_shape(const char *shape) {
    char *text = copy_string(shape);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\'')) *quote = '"';
    json_t *json = json_loads(text, 0, NULL);
    free(text);
    assert(json);
    return json;
}

json_t *reference_to(const char *definition) { return json_pack("{ss+}", "$ref", "#/definitions/", definition); }

json_t *plain_definitions(void) {
    json_t *definitions = json_object();
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        json_object_set_new(definitions, plain[i].key, parse_shape(plain[i].shape));
    return definitions;
}

static bool row_serves(const Row *row, const char *owner, const char *key) {
    const char *dot = strchr(row->key, '.');
    if (!dot) return strcmp(row->key, key) == 0;
    const size_t length = (size_t)(dot - row->key);
    return strlen(owner) == length && strncmp(row->key, owner, length) == 0 && strcmp(dot + 1, key) == 0;
}

json_t *key_shape(const char *owner, const char *key) {
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        // In draft 7 whatever stands beside a $ref is ignored, so the shape goes one level down.
        if (row_serves(&rows[i], owner, key))
            return json_pack("{ss s[o]}", "description", rows[i].help, "allOf", parse_shape(rows[i].shape));
    return NULL;
}
