// Loading a script takes three passes over its lines. The first splits each into words, checks the instruction and its
// count of operands, and declares labels, defines and aliases. The second resolves each operand, which has to wait
// because a name may be used above the line that declares it, and then gives warnings. The third chooses the QuickOps.
#include "common/ic10/program.h"

#include "common/base/bounds.h"
#include "common/ic10/calls.h"
#include "common/ic10/compiler.h"
#include "common/ic10/lines.h"
#include "common/ic10/names.h"
#include "common/ic10/quicken.h"
#include "common/ic10/warnings.h"

#include <string.h>

static const char *word_at(const Compiler *compiler, uint32_t start) { return compiler->program->words.items + start; }

#define refuse(compiler, ...) report_error(&(compiler)->program->report, (compiler)->line, __VA_ARGS__)

static uint32_t declare_alias(Compiler *compiler, uint32_t word) {
    Name *name = name_declare(compiler, word);
    if (name->alias == NO_ID) {
        name->alias = compiler->program->aliases.count;
        list_push(&compiler->program->aliases, (Alias){.word = word});
    }
    return name->alias;
}

static void note_binding(Alias *alias, unsigned binding, bool to_pin) {
    if (!alias->usual) alias->usual = (uint8_t)binding;
    *(to_pin ? &alias->ever_pin : &alias->ever_register) = true;
}

static void declare_built_in(Compiler *compiler, const char *word, unsigned binding) {
    Program *program = compiler->program;
    const uint32_t start = program->words.count;
    text_append(&program->words, word, strlen(word) + 1);
    const uint32_t alias = declare_alias(compiler, start);
    note_binding(&program->aliases.items[alias], binding, !binds_register(binding));
}

static bool declare_label(Compiler *compiler, uint32_t word) {
    char *text = compiler->program->words.items + word;
    text[strlen(text) - 1] = '\0';
    Name *name = name_declare(compiler, word);
    if (name->label_line != NO_ID)
        return refuse(compiler, FAULT_JumpTagDuplicate, "the label \"%.60s\" is already on line %u", text,
                      name->label_line);
    name->label_line = compiler->line;
    return true;
}

static bool declare_define(Compiler *compiler, uint32_t word, const char *value) {
    Name *name = name_declare(compiler, word);
    if (name->define_line != NO_ID)
        return refuse(compiler, FAULT_ExtraDefine, "\"%.60s\" is already defined on line %u", word_at(compiler, word),
                      name->define_line);
    Literal literal = {.value = NAN};
    if (literal_value(value, &literal))
        warn_of_oddity(compiler, value, literal);
    else
        report_warning(&compiler->program->report, compiler->line, "define_is_nan",
                       "\"%.60s\" is not a number, a constant or a dotted enum, so the game defines \"%.60s\" as NaN",
                       value, word_at(compiler, word));
    name->define_line = compiler->line;
    name->defined = literal.value;
    return true;
}

static bool refuse_mnemonic(Compiler *compiler, const char *word) {
    Nearest nearest = {.typed = word};
    for (size_t i = 0; i < INSTRUCTION_COUNT; i++) nearest_offer(&nearest, instruction_table[i].mnemonic);
    const char *hint = strlen(word) > 1 && word[strlen(word) - 1] == ':' ? "; a label needs a line of its own"
                                                                         : nearest_hint(&nearest);
    return refuse(compiler, FAULT_UnrecognisedInstruction, "\"%.60s\" is not an instruction%s", word, hint);
}

static bool check_operand_count(Compiler *compiler, const Instruction *instruction, uint32_t given) {
    if (*instruction->roles == '!')
        return refuse(compiler, given == 2 ? FAULT_Unknown : FAULT_IncorrectArgumentCount,
                      "the game cannot load %s with any operands; compare with sapz or snaz, then branch",
                      instruction->mnemonic);
    const size_t wanted = strlen(instruction->roles) - (strchr(instruction->roles, ROLE_ZERO) != NULL);
    return given == wanted || refuse(compiler, FAULT_IncorrectArgumentCount, "%s takes %zu operand%s, not %u",
                                     instruction->mnemonic, wanted, wanted == 1 ? "" : "s", given);
}

static bool add_operands(Compiler *compiler, const char *roles, const uint32_t *words) {
    for (const char *role = roles; *role; role++) {
        Operand operand = {.alias = NO_ID, .role = (uint8_t)*role};
        if (*role != ROLE_ZERO) operand.word = *words++;
        const char *word = word_at(compiler, operand.word);
        if (*role == ROLE_NEW_NAME)
            operand.alias = declare_alias(compiler, operand.word);
        else if (!word[strspn(word, "r")])
            return refuse(compiler, FAULT_Unknown, "\"%.60s\" lacks a register's number", word);
        list_push(&compiler->program->operands, operand);
    }
    return true;
}

static bool read_statement(Compiler *compiler, const LineWords *words, Statement *statement) {
    if (!words->count) return true;
    const char *first = word_at(compiler, words->starts[0]);
    const size_t length = strlen(first);
    if (words->count == 1 && length > 1 && first[length - 1] == ':') return declare_label(compiler, words->starts[0]);
    const Instruction *instruction = instruction_find(first);
    if (!instruction) return refuse_mnemonic(compiler, first);
    if (!check_operand_count(compiler, instruction, words->count - 1)) return false;
    if (strchr(instruction->roles, ROLE_DEFINED))
        return declare_define(compiler, words->starts[1], word_at(compiler, words->starts[2]));

    statement->operand_count = (uint8_t)strlen(instruction->roles);
    statement->operation = (uint8_t)instruction->operation;
    statement->jump = (uint8_t)instruction->jump;
    if (*instruction->roles != ROLE_ALIASED) return add_operands(compiler, instruction->roles, words->starts + 1);
    return add_operands(compiler, "Na", (const uint32_t[]){words->starts[2], words->starts[1]}); // `label`, as `alias`
}

static bool read_lines(Compiler *compiler, Span body) {
    Program *program = compiler->program;
    for (Span line; take_line(&body, &line); compiler->line++) {
        LineWords words;
        Statement statement = {.first_operand = program->operands.count};
        if (!split_line(line, compiler->line, &program->words, &words, &program->report) ||
            !read_statement(compiler, &words, &statement))
            return false;
        list_push(&program->statements, statement);
    }
    return true;
}

unsigned program_fixed_binding(const Program *program, const Operand *target) {
    if (target->alias != NO_ID) return program->aliases.items[target->alias].usual;
    if (target->form == FORM_PIN) return BOUND_PIN + target->index;
    return target->form == FORM_REGISTER && !target->hops ? BOUND_REGISTER + target->index : UNBOUND;
}

static void note_alias(Program *program, const Operand *name, const Operand *target) {
    note_binding(&program->aliases.items[name->alias], program_fixed_binding(program, target),
                 target->role == ROLE_PIN);
}

static void resolve_lines(Compiler *compiler) {
    Program *program = compiler->program;
    for (compiler->line = 0; compiler->line < program->statements.count; compiler->line++) {
        const Statement *statement = &program->statements.items[compiler->line];
        Operand *operands = program->operands.items + statement->first_operand;
        for (unsigned i = 0; i < statement->operand_count; i++) resolve_operand(compiler, &operands[i]);
        if (statement->operation == DO_alias) note_alias(program, &operands[0], &operands[1]);
    }
    for (compiler->line = 0; compiler->line < program->statements.count; compiler->line++)
        warn_of_statement(compiler, &program->statements.items[compiler->line]);
}

static bool check_bytes(Compiler *compiler, const char *bytes, size_t length) {
    if (length > MAX_SCRIPT_BYTES)
        return refuse(compiler, FAULT_Unknown, "the script is longer than the limit of %d bytes", MAX_SCRIPT_BYTES);
    return !memchr(bytes, 0, length) ||
           refuse(compiler, FAULT_Unknown, "the script holds NUL bytes; if it is UTF-16, save it as UTF-8");
}

Program *program_compile(const char *bytes, size_t length) {
    Program *program = allocate_zeroed(1, sizeof *program);
    Compiler compiler = {.program = program};
    if (!check_bytes(&compiler, bytes, length)) return program;
    const Span body = script_body(bytes, length);
    check_editor_limits(body, &program->report);
    list_reserve(&program->operands, 1); // so that a statement with no operands still points somewhere
    declare_built_in(&compiler, "sp", BOUND_REGISTER + REGISTER_SP);
    declare_built_in(&compiler, "ra", BOUND_REGISTER + REGISTER_RA);
    declare_built_in(&compiler, "db", BOUND_PIN + PIN_DB);
    if (read_lines(&compiler, body)) {
        resolve_lines(&compiler);
        warn_of_lost_returns(program);
        program_quicken(program);
    }
    program->report.line_count = program->statements.count;
    list_free(&compiler.names);
    id_map_free(&compiler.names_by_hash);
    return program;
}

void program_free(Program *program) {
    free(program->quick);
    list_free(&program->frame);
    list_free(&program->statements);
    list_free(&program->operands);
    list_free(&program->aliases);
    list_free(&program->words);
    script_report_free(&program->report);
    free(program->source);
    free(program);
}

uint32_t program_find_alias(const Program *program, const char *name) {
    for (uint32_t alias = 0; alias < program->aliases.count; alias++)
        if (strcmp(program_alias_name(program, alias), name) == 0) return alias;
    return NO_ID;
}
