/* A seeded mutation fuzzer: PROGRAM SEED ROUNDS SAMPLE...
 *
 * Each input is written to ./input first, so after a crash that file reproduces it: with 0
 * rounds, the samples are read as they are. */
#include "testsuite/fuzz/target.h"
#include "testsuite/programs/random.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CAPACITY = 1 << 22, SECONDS_FOR_AN_INPUT = 20, MOST_MUTATIONS = 4 };

static const char input_path[] = "input";
static struct random generator;
static unsigned char bytes[CAPACITY];
static size_t size;

static size_t below(size_t limit)
{
    return limit ? random_below(&generator, limit) : 0;
}

static void load(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        perror(path);
        exit(2);
    }
    size = fread(bytes, 1, CAPACITY / 2, file);
    fclose(file);
    /* A profile's file ends in unused room, where a mutation would be wasted. */
    while (size > 4096 && !memcmp(bytes + size - 4096, bytes + size - 4095, 4095))
        size -= 2048;
}

static void store(void)
{
    int descriptor = open(input_path, O_WRONLY | O_CREAT, 0666);
    if (descriptor < 0 || write(descriptor, bytes, size) != (ssize_t)size ||
        ftruncate(descriptor, (off_t)size) || close(descriptor)) {
        perror(input_path);
        exit(2);
    }
}

static void replace(size_t place, size_t old_length, const void *text, size_t length)
{
    if (size + length > CAPACITY)
        return;
    memmove(bytes + place + length, bytes + place + old_length, size - place - old_length);
    memcpy(bytes + place, text, length);
    size += length - old_length;
}

static void mutate_text(void)
{
    size_t word_count = 0;
    while (fuzz_words[word_count])
        word_count++;
    const char *word = fuzz_words[below(word_count)];
    size_t place = below(size + 1);
    unsigned char stretch[40];
    size_t length = below(size - place < sizeof stretch ? size - place : sizeof stretch);
    memcpy(stretch, bytes + place, length);
    switch (below(4)) {
    case 0:
        replace(place, length, "", 0);
        break;
    case 1:
        replace(below(size + 1), 0, stretch, length);
        break;
    default:
        replace(place, below(2) * length, word, strlen(word));
    }
}

/* Prefers words that are in use. Another word's value makes a plausible offset, and so cycles. */
static size_t word_in_use(uint32_t *value)
{
    size_t place = 0;
    *value = 0;
    for (int tries = 0; tries < 8 && !*value; tries++) {
        place = below(size / sizeof *value) * sizeof *value;
        memcpy(value, bytes + place, sizeof *value);
    }
    return place;
}

static void mutate_number(void)
{
    uint32_t value, other;
    size_t place = word_in_use(&value);
    word_in_use(&other);
    const uint32_t values[] = {0,         1,         INT32_MAX,          UINT32_MAX,     other,
                               value + 8, value - 8, (uint32_t)size - 8, (uint32_t)place};
    memcpy(bytes + place, &values[below(sizeof values / sizeof *values)], sizeof value);
}

static void mutate(void)
{
    size_t choice = below(40);
    if (choice == 0)
        size = below(size);
    else if (choice < 6)
        bytes[below(size)] ^= (unsigned char)(1U << below(8));
    else if (fuzz_words[0])
        mutate_text();
    else
        mutate_number();
}

int main(int count, char **arguments)
{
    if (count < 4) {
        fprintf(stderr, "usage: %s SEED ROUNDS SAMPLE...\n", arguments[0]);
        return 2;
    }
    generator.state = strtoull(arguments[1], NULL, 10);
    unsigned long rounds = strtoul(arguments[2], NULL, 10), accepted = 0;
    char **samples = arguments + 3;
    for (char **sample = samples; *sample; sample++)
        if (!fuzz_target(*sample))
            printf("the sample %s is refused\n", *sample);
    for (unsigned long round = 0; round < rounds; round++) {
        load(samples[below((size_t)count - 3)]);
        for (size_t left = 1 + below(MOST_MUTATIONS); left; left--)
            mutate();
        store();
        alarm(SECONDS_FOR_AN_INPUT);
        accepted += fuzz_target(input_path);
    }
    printf("%lu accepted, %lu refused\n", accepted, rounds - accepted);
    return 0;
}
