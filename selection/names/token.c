#include "selection/names/token.h"

#include "selection/base/glob.h"
#include "selection/base/memory.h"

#include <stdlib.h>

struct lexer {
    struct token *tokens;
    size_t count, capacity;
    bool after_blank;
};

/* Longest first. */
static const char *const operator_symbols[] = {
    "<=>", "<<=", ">>=", "->*", "()", "[]", "->", "++", "--", "<<", ">>", "<=", ">=",
    "==",  "!=",  "&&",  "||",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "+",
    "-",   "*",   "/",   "%",   "&",  "|",  "^",  "~",  "!",  "=",  "<",  ">",  ",",
};

struct alias {
    const char *name, *meaning;
};

static const struct alias class_aliases[] = {
    {"string", "basic_string<char,std::char_traits<char>,std::allocator<char>>"},
    {"wstring", "basic_string<wchar_t,std::char_traits<wchar_t>,std::allocator<wchar_t>>"},
    {"string_view", "basic_string_view<char,std::char_traits<char>>"},
    {"istream", "basic_istream<char,std::char_traits<char>>"},
    {"ostream", "basic_ostream<char,std::char_traits<char>>"},
    {"iostream", "basic_iostream<char,std::char_traits<char>>"},
    {NULL, NULL},
};

#define QUOTED(type) #type
#define SPELLING(type) QUOTED(type)

/* These are the build machine's types. On a target with others, a rule that uses one matches
 * nothing and is reported as unmatched. */
static const struct alias integer_aliases[] = {
    {"size_t", SPELLING(__SIZE_TYPE__)},       {"ptrdiff_t", SPELLING(__PTRDIFF_TYPE__)},
    {"ssize_t", SPELLING(__PTRDIFF_TYPE__)},   {"intptr_t", SPELLING(__INTPTR_TYPE__)},
    {"uintptr_t", SPELLING(__UINTPTR_TYPE__)}, {"int8_t", SPELLING(__INT8_TYPE__)},
    {"uint8_t", SPELLING(__UINT8_TYPE__)},     {"int16_t", SPELLING(__INT16_TYPE__)},
    {"uint16_t", SPELLING(__UINT16_TYPE__)},   {"int32_t", SPELLING(__INT32_TYPE__)},
    {"uint32_t", SPELLING(__UINT32_TYPE__)},   {"int64_t", SPELLING(__INT64_TYPE__)},
    {"uint64_t", SPELLING(__UINT64_TYPE__)},   {NULL, NULL},
};

static void add(struct lexer *lexer, int kind, struct slice text, const char *source)
{
    if (lexer->count == lexer->capacity) {
        lexer->capacity = 2 * lexer->capacity + 32;
        lexer->tokens = selection_resize(lexer->tokens, lexer->capacity, sizeof *lexer->tokens);
    }
    lexer->tokens[lexer->count++] = (struct token){
        .kind = kind, .text = text, .source = source, .after_blank = lexer->after_blank};
    lexer->after_blank = false;
}

/* After "operator", a wildcard is a literal star only if '(', '=', '<' or '[' follows it:
 * "operator*" is every operator, and "operator*(int)" is multiplication. */
static bool spells_symbol(const char *text, const char *symbol)
{
    for (; *symbol; text++, symbol++) {
        bool star = *symbol == '*' && *text == GLOB_ANY_RUN && text[1] &&
                    strchr("(=<[", text[1 + strspn(text + 1, " ")]);
        if (*text != *symbol && !star)
            return false;
    }
    return true;
}

static const char *operator_symbol_at(const char *text)
{
    for (size_t i = 0; i < COUNT_OF(operator_symbols); i++)
        if (spells_symbol(text, operator_symbols[i]))
            return operator_symbols[i];
    return NULL;
}

static bool follows_std(const struct lexer *lexer)
{
    const struct token *last = &lexer->tokens[lexer->count - 1];
    return last->kind == TOKEN_SCOPE &&
           (token_is(last - 1, "std") || token_is(last - 1, "__cxx11"));
}

static const char *meaning_among(const struct alias *alias, struct slice word)
{
    while (alias->name && !(*alias->name == *word.start && slice_is(word, alias->name)))
        alias++;
    return alias->meaning;
}

/* The type that a typedef stands for, or NULL. Removes the "std::" before an integer typedef. */
static const char *resolve_alias(struct lexer *lexer, struct slice word)
{
    bool in_std = follows_std(lexer);
    const char *integer = meaning_among(integer_aliases, word);
    if (!integer)
        return in_std && !is_wildcard(word.start[word.length]) ? meaning_among(class_aliases, word)
                                                               : NULL;
    size_t first = lexer->count - (in_std ? 2 : 0);
    const struct token *before = &lexer->tokens[first - 1];
    if (before->kind != '(' && before->kind != '<' && before->kind != ',' &&
        !token_qualifier(before))
        return NULL;
    lexer->count = first;
    return integer;
}

static void read_all(struct lexer *lexer, const char *text);

static const char *read_word(struct lexer *lexer, const char *text)
{
    struct slice word = {text, word_length(text)};
    const char *end = text + word.length;
    if (slice_is(word, "operator")) {
        const char *after = end + strspn(end, " ");
        const char *symbol = operator_symbol_at(after);
        if (symbol) {
            add(lexer, TOKEN_OPERATOR, (struct slice){symbol, strlen(symbol)}, text);
            return after + strlen(symbol);
        }
    }
    const char *meaning = resolve_alias(lexer, word);
    if (meaning) {
        size_t first = lexer->count;
        read_all(lexer, meaning);
        for (size_t i = first; i < lexer->count; i++)
            lexer->tokens[i].source = text;
    } else {
        add(lexer, TOKEN_WORD, word, text);
    }
    return end;
}

static const char *read_token(struct lexer *lexer, const char *text)
{
    static const char *const anonymous[] = {TOKEN_ANONYMOUS_NAMESPACE, "(anonymous namespace)"};
    if (is_word_character(*text))
        return read_word(lexer, text);
    for (size_t i = 0; i < COUNT_OF(anonymous); i++)
        if (*text == *anonymous[i] && starts_with(text, anonymous[i])) {
            add(lexer, TOKEN_WORD, (struct slice){anonymous[0], strlen(anonymous[0])}, text);
            return text + strlen(anonymous[i]);
        }
    if (*text == '[' && (starts_with(text, "[abi:") || starts_with(text, "[clone ") ||
                         starts_with(text, "[friend]"))) {
        const char *end = text + strcspn(text, "]");
        return *end ? end + 1 : end;
    }
    int kind = (unsigned char)*text;
    if (text[0] == ':' && text[1] == ':')
        kind = TOKEN_SCOPE;
    else if (text[0] == '-' && text[1] == '>')
        kind = TOKEN_ARROW;
    size_t length = kind > TOKEN_WORD ? 2 : 1;
    add(lexer, kind, (struct slice){text, length}, text);
    return text + length;
}

static void read_all(struct lexer *lexer, const char *text)
{
    while (*text) {
        if (*text == ' ') {
            lexer->after_blank = true;
            text++;
        } else {
            text = read_token(lexer, text);
        }
    }
}

/* GCC and gdb write <lambda(int)> where the demangler writes {lambda(int)#1}. */
static bool opens_lambda(const struct token *token)
{
    return token->kind == '<' && token_is(token + 1, "lambda") &&
           (token[-1].kind != TOKEN_WORD || token->after_blank);
}

/* After anything but a name, '<' is a comparison in a template argument. */
static bool opens_angle(const struct token *token)
{
    int before = token[-1].kind;
    return before == TOKEN_WORD || before == TOKEN_OPERATOR || before == GLOB_ANY_RUN ||
           before == GLOB_ANY_ONE || opens_lambda(token);
}

static void respell(struct token *token, const char *character)
{
    token->kind = (unsigned char)*character;
    token->text.start = character;
}

/* Returns the bracket that is innermost once `close` has closed `open`, if it does. */
static struct token *close_bracket(struct token *open, struct token *close, int opening_kind)
{
    while (open && open->kind == '<' && opening_kind != '<')
        open = open->enclosing;
    if (!open || open->kind != opening_kind)
        return open;
    open->partner = close;
    close->partner = open;
    if (opens_lambda(open)) {
        respell(open, "{");
        respell(close, "}");
    }
    return open->enclosing;
}

static void pair_brackets(struct token_list tokens)
{
    static const char opening[] = "([{<", closing[] = ")]}>";
    struct token *open = NULL;
    for (struct token *token = tokens.first; token < tokens.end; token++) {
        if (token->kind >= TOKEN_WORD)
            continue;
        const char *closer = strchr(closing, token->kind);
        if (closer) {
            open = close_bracket(open, token, opening[closer - closing]);
        } else if (token->kind == '<' ? opens_angle(token) : !!strchr(opening, token->kind)) {
            token->enclosing = open;
            open = token;
        }
    }

    /* Only now is it known which brackets never close. */
    open = NULL;
    for (struct token *token = tokens.first; token < tokens.end; token++) {
        if (token->partner && !token_opens(token))
            open = token->partner->enclosing;
        token->enclosing = open;
        if (token_opens(token))
            open = token;
    }
}

/* The token after one operand of a requires-clause: "(...)", "ns::C<T>" or "T::value". */
static struct token *after_constraint(struct token *token)
{
    if (token->kind == '(') {
        while (token->kind == '(')
            token = token_after(token);
        return token;
    }
    struct token *shortest = token_is(token, "true") ? token + 1 : NULL;
    while (token->kind == TOKEN_WORD) {
        bool is_value = token_is(token++, "value"), has_arguments = token->kind == '<';
        token = has_arguments ? token_after(token) : token;
        if (is_value || (has_arguments && !shortest))
            shortest = token;
        if (token->kind != TOKEN_SCOPE || token[1].kind != TOKEN_WORD)
            break;
        token++;
    }
    /* In "f() requires C<T>::Local::g()", nothing shows where the operand ends and the name of a
     * local class begins. It is taken to be a concept, a variable or a trait's `value`. */
    bool names_member = token->kind == '(' || (token->kind == TOKEN_SCOPE && token[1].kind != '{');
    return names_member && shortest ? shortest : token;
}

/* The token after the requires-clause that starts at this one, or this one if none does. */
static struct token *after_requires_clause(struct token *token)
{
    const struct token *before = token - 1;
    if (!token_is(token, "requires") ||
        !(before->kind == ')' || before->kind == '&' || token_qualifier(before)))
        return token;
    token = after_constraint(token + 1);
    while ((token->kind == '&' || token->kind == '|') && token[1].kind == token->kind &&
           (token[2].kind == '(' || token[2].kind == TOKEN_WORD))
        token = after_constraint(token + 2);
    return token;
}

/* Demanglers print these from GCC 14 on, between a function and what is local to it too. */
static void drop_requires_clauses(struct token_list *tokens)
{
    struct token *kept = tokens->first;
    for (struct token *token = tokens->first; token <= tokens->end; token++) {
        token = after_requires_clause(token);
        *kept = *token;
        kept->partner = kept->enclosing = NULL;
        kept++;
    }
    tokens->end = kept - 1;
    pair_brackets(*tokens);
}

struct token_list token_list_read(const char *name)
{
    struct lexer lexer = {0};
    struct slice nothing = {"", 0};
    add(&lexer, TOKEN_END, nothing, name);
    read_all(&lexer, name);
    add(&lexer, TOKEN_END, nothing, name + strlen(name));
    struct token_list tokens = {lexer.tokens + 1, lexer.tokens + lexer.count - 1};
    pair_brackets(tokens);
    if (strstr(name, " requires "))
        drop_requires_clauses(&tokens);
    return tokens;
}

void token_list_free(struct token_list tokens)
{
    free(tokens.first - 1);
}
