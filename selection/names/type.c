#include "selection/names/type.h"

static const char *const integer_words[] = {"unsigned", "signed", "short",    "long",
                                            "int",      "char",   "__int128", NULL};
static const char *const tag_words[] = {"struct", "class", "union", "enum", "typename", NULL};

static bool is_integer_word(const struct token *token)
{
    return token->kind == TOKEN_WORD && slice_is_among(token->text, integer_words);
}

bool type_continues_with(const struct token *word)
{
    return is_integer_word(word) || token_qualifier(word) || token_is(word, "double") ||
           token_is(word, "_Complex");
}

static void drop(struct token *token)
{
    token->text.length = 0;
}

static size_t count_word(const struct token *token, const struct token *end, const char *word)
{
    size_t count = 0;
    for (; token < end; token++)
        count += token_is(token, word);
    return count;
}

static const char *integer_name(const struct token *first, const struct token *end)
{
    bool is_unsigned = count_word(first, end, "unsigned");
    size_t longs = count_word(first, end, "long");
    if (count_word(first, end, "char")) {
        if (count_word(first, end, "signed"))
            return "signed char";
        return is_unsigned ? "unsigned char" : "char";
    }
    if (count_word(first, end, "__int128"))
        return is_unsigned ? "unsigned __int128" : "__int128";
    if (count_word(first, end, "short"))
        return is_unsigned ? "unsigned short" : "short";
    if (longs > 1)
        return is_unsigned ? "unsigned long long" : "long long";
    if (longs)
        return is_unsigned ? "unsigned long" : "long";
    return is_unsigned ? "unsigned int" : "int";
}

/* Both of these return the last token of the type's name. */
static struct token *respell_integer(struct token *first, unsigned *qualifiers)
{
    struct token *end = first;
    while (is_integer_word(end) || token_qualifier(end))
        *qualifiers |= token_qualifier(end++);
    const char *name = integer_name(first, end);
    for (struct token *token = first; token < end; token++)
        drop(token);
    end[-1].text = (struct slice){name, strlen(name)};
    return token_is(end, "double") ? end : end - 1;
}

static struct token *end_of_class_name(struct token *token)
{
    for (;;) {
        struct token *next = token_after(token);
        if (next->kind == '(' && signature_after_parameters(next)->kind == TOKEN_SCOPE)
            next = signature_after_parameters(next);
        bool goes_on = next->kind == TOKEN_SCOPE || (next->kind == '<' && token_opens(next)) ||
                       (token->kind == TOKEN_SCOPE && (next->kind == TOKEN_WORD || next->partner));
        if (!goes_on)
            return next - 1;
        token = next;
    }
}

/* Moves leading qualifiers behind the type's name, where the demangler has them. */
static void respell_type(struct token *first)
{
    unsigned qualifiers = 0;
    struct token *name = first;
    while (token_qualifier(name) || slice_is_among(name->text, tag_words))
        qualifiers |= token_qualifier(name++);
    if (name->kind == TOKEN_SCOPE)
        name++;
    if (name->kind != TOKEN_WORD)
        return;
    for (struct token *token = first; token < name; token++)
        drop(token);
    if (is_integer_word(name)) {
        struct token *last = respell_integer(name, &qualifiers);
        last->qualifiers |= qualifiers;
    } else if (qualifiers) {
        end_of_class_name(name)->qualifiers |= qualifiers;
    }
}

static bool ends_parameter(const struct token *token)
{
    return token->enclosing && token->enclosing->kind == '(' &&
           (token[1].kind == ',' || token[1].kind == ')');
}

/* `before` is the nearest earlier token that is not dropped. */
static bool is_parameter_name(const struct token *word, const struct token *before)
{
    bool after_type = before->kind == TOKEN_WORD || before->kind == '*' || before->kind == '&' ||
                      before->kind == '>';
    return after_type && ends_parameter(word) && !type_continues_with(word);
}

static void respell_word(struct token *word, struct token *before)
{
    if (token_qualifier(word) && before->kind != '(' && before->kind != '<' &&
        before->kind != ',') {
        before->qualifiers |= token_qualifier(word);
        drop(word);
    } else if (is_digit(*word->text.start)) {
        /* The demangler writes 3ul where gdb writes 3. They also disagree on the N of auto:N. */
        while (strchr("ulUL", word->text.start[word->text.length - 1]))
            word->text.length--;
        if (before->kind == ':')
            drop(word);
    } else if (is_parameter_name(word, before) ||
               (token_is(word, "void") && before->kind == '(' && word[1].kind == ')')) {
        drop(word);
    }
}

static bool starts_type(const struct token *token, const struct signature *signature)
{
    const struct token *before = token - 1;
    return before == signature->conversion || before->kind == '(' || before->kind == '<' ||
           before->kind == ',';
}

void type_respell_all(struct token_list tokens, const struct signature *signature)
{
    struct token *before = signature->name - 1;
    for (struct token *token = signature->name; token < tokens.end; token++) {
        if (starts_type(token, signature))
            respell_type(token);
        bool in_type = token->enclosing != signature->name->enclosing ||
                       (signature->conversion && token > signature->conversion);
        if (token->kind == TOKEN_WORD && token->text.length && in_type)
            respell_word(token, before);
        if (token->text.length)
            before = token;
        /* A parameter's own const is no part of the function's type. */
        if (ends_parameter(token))
            before->qualifiers = 0;
    }
}
