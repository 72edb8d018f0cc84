// A compiled script. Chips with the same text share one.
//
// Each line is compiled twice. Its Statement can run in any state of the chip. Its QuickOp serves the usual case,
// a computation or jump on plain registers and numbers, and hands everything else to the Statement.
#pragma once

#include "common/base/id_map.h"
#include "common/ic10/chip_state.h"
#include "common/ic10/findings.h"
#include "common/ic10/instructions.h"

// What an alias is bound to, in one byte. Pins 0 to 5 are followed by `db`.
enum { UNBOUND = 0, BOUND_REGISTER = 1, BOUND_PIN = BOUND_REGISTER + REGISTER_COUNT, PIN_DB = 6 };
enum { BINDING_COUNT = BOUND_PIN + PIN_DB + 1 };
static inline bool binds_register(unsigned binding) { return binding >= BOUND_REGISTER && binding < BOUND_PIN; }

enum { ALIAS_SP, ALIAS_RA, ALIAS_DB, BUILT_IN_ALIASES };

// What an operand is, unless it names an alias that is bound to something that suits its role.
typedef enum { FORM_NUMBER, FORM_REGISTER, FORM_PIN, FORM_PIN_IN_REGISTER, FORM_FAULT } Form;

typedef struct {
    double number;
    uint32_t word;  // where Program.words has it, for messages
    uint32_t alias; // NO_ID if the script has no alias of this name
    uint32_t hops;  // how many times a register stands for another
    uint8_t role, form;
    uint8_t index; // the register, the pin or the Fault
    bool network;  // `dev:n`, which means the device's cable network
} Operand;

typedef struct {
    uint32_t first_operand;
    uint8_t operand_count, operation, jump;
} Statement;

typedef enum {
    QUICK_GENERAL, // run the Statement
    QUICK_END,
    QUICK_NOTHING,
    QUICK_YIELD,
    QUICK_CALL,
    QUICK_RETURN,
#define X(name, ...) QUICK_##name,
    FORMULAS(X) BIT_OPERATIONS(X) TESTS(X)
#undef X
#define X(name, ...) QUICK_BRANCH_##name,
        TESTS(X)
#undef X
} QuickCode;

// Its operands are slots of Program.frame.
typedef struct {
    _Alignas(16) uint32_t aliases; // a bit for each alias that must have its usual binding
    uint16_t code;
    uint16_t result, a, b, c;
    int16_t distance; // of a jump, in lines
} QuickOp;

enum { QUICK_ALIASES = 32 };

typedef struct {
    uint8_t usual; // the first binding that the text gives it, if that is known before running
    bool ever_register, ever_pin;
    uint32_t word; // where Program.words has its name
} Alias;

typedef struct Program {
    QuickOp *quick; // one for each line, then QUICK_END
    // The registers of whichever chip is running, then the script's numbers, so that a QuickOp reads both alike.
    LIST(double) frame;
    LIST(Statement) statements;
    LIST(Operand) operands;
    LIST(Alias) aliases;
    Text words;
    ScriptReport report;
    char *source;
    uint64_t source_hash;
    uint32_t users;
    struct ChipCaches *caches; // which lists it, at `slot`
    uint32_t slot;
} Program;

// Never NULL. If report.error has a code, the program can only be freed.
Program *program_compile(const char *bytes, size_t length);
void program_free(Program *program);

uint32_t program_find_alias(const Program *program, const char *name); // NO_ID if the script has none of that name

static inline const char *program_alias_name(const Program *program, uint32_t alias) {
    return program->words.items + program->aliases.items[alias].word;
}

// What an `alias` line with this target binds its name to; UNBOUND if that is known only when it runs.
unsigned program_fixed_binding(const Program *program, const Operand *target);

static inline const Operand *operands_of(const Program *program, const Statement *statement) {
    return program->operands.items + statement->first_operand;
}

static inline const char *operand_word(const Program *program, const Operand *operand) {
    return program->words.items + operand->word;
}

// Whether it is the same number whenever its line runs.
static inline bool operand_is_fixed(const Program *program, const Operand *operand) {
    return operand->form == FORM_NUMBER &&
           (operand->alias == NO_ID || !program->aliases.items[operand->alias].ever_register);
}

static inline bool operand_may_be(const Program *program, const Operand *operand, double number) {
    return !operand_is_fixed(program, operand) || operand->number == number;
}

static inline bool statement_writes(const Statement *statement) {
    return statement->operation == DO_write || statement->operation == DO_write_batch;
}

static inline const Operand *written_field(const Program *program, const Statement *statement) {
    return operands_of(program, statement) + statement->operand_count - 2;
}
