#include "common/ic10/names.h"

#include "common/ic10/compiler.h"
#include "common/ic10/warnings.h"

#include <assert.h>
#include <ctype.h>
#include <string.h>
#include <xxhash.h>

// Each extra r of rrr0 is a hop. This is more than a line of the game's editor can hold, yet keeps every line quick.
enum { MAX_HOPS = 90 };

// Leaves `key` at the name's entry, or at the free one where it belongs.
static Name *find_name(const Compiler *compiler, const char *word, size_t length, uint64_t *key) {
    for (*key = XXH3_64bits(word, length);; ++*key) {
        const uint32_t index = id_map_get(&compiler->names_by_hash, *key);
        if (index == NO_ID) return NULL;
        const char *known = compiler->program->words.items + compiler->names.items[index].word;
        if (!strncmp(known, word, length) && !known[length]) return &compiler->names.items[index];
    }
}

const Name *name_of_word(const Compiler *compiler, const char *word) {
    uint64_t key;
    return find_name(compiler, word, strcspn(word, ":"), &key);
}

Name *name_declare(Compiler *compiler, uint32_t word) {
    const char *text = compiler->program->words.items + word;
    uint64_t key;
    Name *known = find_name(compiler, text, strlen(text), &key);
    if (known) return known;
    id_map_put(&compiler->names_by_hash, key, compiler->names.count);
    list_push(&compiler->names, (Name){word, NO_ID, NO_ID, NO_ID, 0});
    return &compiler->names.items[compiler->names.count - 1];
}

static bool set_form(Operand *operand, Form form, unsigned index) {
    assert(index <= UINT8_MAX);
    operand->form = (uint8_t)form;
    operand->index = (uint8_t)index;
    return true;
}

static bool set_number(Operand *operand, double number) {
    operand->number = number;
    return set_form(operand, FORM_NUMBER, 0);
}

static bool read_index(const char *digits, unsigned long *index) {
    if (!isdigit((unsigned char)*digits)) return false;
    char *end;
    *index = strtoul(digits, &end, 10);
    return !*end || *end == ':';
}

// rN, rrN and so on.
static bool as_register(const char *word, Form form, Operand *operand) {
    const size_t letters = strspn(word, "r");
    unsigned long index;
    if (!letters || !read_index(word + letters, &index)) return false;
    operand->hops = (uint32_t)letters - 1;
    if (operand->hops > MAX_HOPS) return set_form(operand, FORM_FAULT, FAULT_OutOfRegisterBounds);
    if (index < REGISTER_COUNT) return set_form(operand, form, (unsigned)index);
    const bool checked = operand->hops || operand->role == ROLE_DESTINATION || form == FORM_PIN_IN_REGISTER;
    return set_form(operand, FORM_FAULT, checked ? FAULT_OutOfRegisterBounds : FAULT_Unknown);
}

// dN, drN and so on. `db` is an alias.
static bool as_pin(const char *word, Fault out_of_range, Operand *operand) {
    unsigned long index;
    if (*word != 'd') return false;
    if (!read_index(word + 1, &index)) return as_register(word + 1, FORM_PIN_IN_REGISTER, operand);
    return index < PIN_DB ? set_form(operand, FORM_PIN, (unsigned)index) : set_form(operand, FORM_FAULT, out_of_range);
}

static bool as_literal(const char *word, OperandRole role, Literal *literal) {
    switch (role) {
    case ROLE_VALUE: return literal_value(word, literal) && !isnan(literal->value);
    case ROLE_INTEGER:
    case ROLE_ID: return literal_integer(word, literal) || literal_enum(word, literal);
    case ROLE_TARGET: return literal_integer(word, literal);
    default: return literal_integer(word, literal) || literal_selector(word, role, literal);
    }
}

static bool as_number(Compiler *compiler, const char *word, const Name *name, Operand *operand) {
    if (name && name->define_line != NO_ID) {
        if (operand->role != ROLE_VALUE) return set_number(operand, trunc(name->defined));
        operand->alias = NO_ID; // only here does a define come before an alias
        return set_number(operand, name->defined);
    }
    if (name && name->label_line != NO_ID) return set_number(operand, name->label_line);
    if (as_register(word, FORM_REGISTER, operand)) return true;
    Literal literal;
    if (!as_literal(word, operand->role, &literal)) return false;
    warn_of_oddity(compiler, word, literal);
    return set_number(operand, literal.value);
}

static bool as_device(const Compiler *compiler, const char *word, const Name *name, Operand *operand) {
    const char *colon = strchr(word, ':');
    Literal literal;
    operand->network = colon && literal_integer(colon + 1, &literal) && literal.value >= 0;
    if (as_pin(word, FAULT_Unknown, operand)) return true;
    if (name && name->define_line < compiler->line) return set_number(operand, trunc(name->defined));
    if (as_register(word, FORM_REGISTER, operand)) return true;
    char *end;
    const long long id = strtoll(word, &end, 10);
    return end != word && (!*end || end == colon) && set_number(operand, (double)id);
}

static bool as_aliased(const char *word, Operand *operand) {
    operand->role = *word == 'd' ? ROLE_PIN : ROLE_DESTINATION;
    if (*word == 'd') return as_pin(word, FAULT_IndexOutOfRange, operand);
    if (*word == 'r') return as_register(word, FORM_REGISTER, operand);
    operand->alias = NO_ID;
    return set_form(operand, FORM_FAULT, FAULT_Unknown);
}

static bool find_form(Compiler *compiler, const char *word, const Name *name, Operand *operand) {
    switch (operand->role) {
    case ROLE_DESTINATION: return as_register(word, FORM_REGISTER, operand);
    case ROLE_PIN: return as_pin(word, FAULT_Unknown, operand);
    case ROLE_ALIASED: return as_aliased(word, operand);
    case ROLE_DEVICE: return as_device(compiler, word, name, operand);
    default: return as_number(compiler, word, name, operand);
    }
}

void resolve_operand(Compiler *compiler, Operand *operand) {
    if (operand->role == ROLE_ZERO || operand->role == ROLE_NEW_NAME) return;
    const char *word = operand_word(compiler->program, operand);
    const Name *name = name_of_word(compiler, word);
    operand->alias = name ? name->alias : NO_ID;
    const bool whole = operand->role == ROLE_INTEGER || operand->role == ROLE_ID;
    if (!find_form(compiler, word, name, operand))
        set_form(operand, FORM_FAULT, whole ? FAULT_InvalidInteger : FAULT_IncorrectVariable);
}
