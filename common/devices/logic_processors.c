// The logic units that work out their Setting from the Settings of up to three others.
#include "common/base/maths.h"
#include "common/devices/logic_unit.h"
#include "common/things/own_keys.h"

#define SET_ABOVE 0.001
#define DEGREE (MATHS_PI / 180)

enum { MAX_INPUTS = 3 };

typedef struct {
    LogicUnit unit;
    ThingRef inputs[MAX_INPUTS];
    int32_t mode;
} Processor;

typedef struct {
    double a, b, c;
    int32_t mode;
    Random *random;
} Operands;

enum { ADD, SUBTRACT, MULTIPLY, DIVIDE, MODULO, ATAN2, POWER, LOG_TO_BASE };

static double math(Operands in) {
    switch (in.mode) {
    case ADD: return in.a + in.b;
    case SUBTRACT: return in.a - in.b;
    case MULTIPLY: return in.a * in.b;
    case DIVIDE: return in.a / in.b;
    case MODULO: return fmod(in.a, in.b);
    case ATAN2: return maths_atan2(in.b, in.a) / DEGREE;
    case POWER: return maths_pow(in.a, in.b);
    default: return maths_log(in.b) / maths_log(in.a);
    }
}

enum { EQUALS, GREATER, LESS, NOT_EQUALS };

static double compare(Operands in) {
    switch (in.mode) {
    case EQUALS: return logic_values_are_equal(in.a, in.b);
    case GREATER: return in.a > in.b;
    case LESS: return in.a < in.b;
    default: return !logic_values_are_equal(in.a, in.b);
    }
}

enum { AND, OR, XOR, NAND, NOR, XNOR };

static double gate(Operands in) {
    const int set_count = (in.a > SET_ABOVE) + (in.b > SET_ABOVE);
    switch (in.mode) {
    case AND: return set_count == 2;
    case OR: return set_count > 0;
    case XOR: return set_count == 1;
    case NAND: return set_count < 2;
    case NOR: return set_count == 0;
    default: return set_count != 1;
    }
}

static double min_max(Operands in) {
    if (isnan(in.a) || isnan(in.b)) return NAN;
    return in.mode == LESS ? maths_min(in.a, in.b) : maths_max(in.a, in.b);
}

static double choose(Operands in) { return in.c > 0 ? in.b : in.a; }

enum { CEIL, FLOOR, ABS, LOG, EXP, ROUND, RAND, SQRT, SIN, COS, TAN, ASIN, ACOS, ATAN, NOT };

static double math_unary(Operands in) {
    switch (in.mode) {
    case CEIL: return ceil(in.a);
    case FLOOR: return floor(in.a);
    case ABS: return fabs(in.a);
    case LOG: return maths_log(in.a);
    case EXP: return maths_exp(in.a);
    case ROUND: return rint(in.a);
    case RAND: return random_unit(in.random) * in.a;
    case SQRT: return sqrt(in.a);
    case SIN: return maths_sin(in.a * DEGREE);
    case COS: return maths_cos(in.a * DEGREE);
    case TAN: return maths_tan(in.a * DEGREE);
    case ASIN: return maths_asin(in.a) / DEGREE;
    case ACOS: return maths_acos(in.a) / DEGREE;
    case ATAN: return maths_atan(in.a) / DEGREE;
    default: return !(in.a > SET_ABOVE);
    }
}

static void act(World *world, Thing *unit, int input_count, double (*formula)(Operands in)) {
    if (!thing_is_running(unit)) return;
    const Processor *processor = THING_STATE(Processor, unit);
    double values[MAX_INPUTS] = {0};
    for (int i = 0; i < input_count; i++) {
        if (logic_unit_read(world, unit, processor->inputs[i], FIELD_Setting, &values[i])) continue;
        logic_unit_fail(world, unit);
        return;
    }
    const Operands in = {values[0], values[1], values[2], processor->mode, &world->random};
    logic_unit_succeed(world, unit, formula(in));
}

static ThingRef *input_references(const Thing *unit, uint32_t *count) {
    *count = MAX_INPUTS;
    return THING_STATE(Processor, unit)->inputs;
}

static const MemberHooks input_hooks = {.read_key = read_thing_references, .references = input_references};

#define PROCESSOR(name, prefab_name, formula, input_count, last_mode)                                                  \
    static void name##_act(World *world, Thing *unit) { act(world, unit, input_count, formula); }                      \
    static const Member name##_members[] = {                                                                           \
        LOGIC_UNIT_MEMBERS,                                                                                            \
        WRITABLE_FIELD(Mode, Processor, mode, 0, last_mode),                                                           \
        HOOKED_MEMBER("inputs", input_hooks, .is_key = true, .most = (input_count), .accepts = type_is_device),        \
        {0},                                                                                                           \
    };                                                                                                                 \
    const ThingType name##_type = {LOGIC_UNIT(#name, prefab_name), STATE(Processor, name##_members), .act = name##_act}

PROCESSOR(logic_math, "StructureLogicMath", math, 2, LOG_TO_BASE);
PROCESSOR(logic_compare, "StructureLogicCompare", compare, 2, NOT_EQUALS);
PROCESSOR(logic_gate, "StructureLogicGate", gate, 2, XNOR);
PROCESSOR(logic_min_max, "StructureLogicMinMax", min_max, 2, NOT_EQUALS);
PROCESSOR(logic_select, "StructureLogicSelect", choose, 3, NOT_EQUALS);
PROCESSOR(logic_math_unary, "StructureLogicMathUnary", math_unary, 1, NOT);
