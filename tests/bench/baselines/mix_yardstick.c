// The baseline for world mixing: the bare turn of docs/rules.md, written the obvious fast way.
// Sealed cubic rooms of full cells, four gases, no clean-up, no ledger, one thread.
//
//   cc -O3 -march=native -ffp-contract=off mix_yardstick.c -o mix_yardstick
//   ./mix_yardstick SIDE ROOMS TICKS        prints CPU nanoseconds for each cell and tick
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MOLES, HEAT_CAPACITY, ENERGY, FIRST_GAS, GASES = 4, MAX_MEMBERS = 7 };
typedef double cell __attribute__((vector_size(64)));
typedef struct {
    uint32_t member[MAX_MEMBERS], count;
} turn;

static void take_turn(cell *cells, const turn *t) {
    const int count = (int)t->count;
    double pressure[MAX_MEMBERS], kept[MAX_MEMBERS], weight[MAX_MEMBERS], total = 0;
    const double fraction = 1.0 / (count < 2 ? 2 : count);
    cell before[MAX_MEMBERS], pool = {0};
    for (int j = 0; j < count; j++) {
        before[j] = cells[t->member[j]];
        pressure[j] = before[j][MOLES] * before[j][ENERGY] / before[j][HEAT_CAPACITY];
    }
    for (int j = 0; j < count; j++) {
        const double given = pressure[0] > 1.2000001 * pressure[j] ? 0 : fraction;
        kept[j] = 1 - given;
        pool += before[j] * given;
    }
    for (int j = 0; j < count; j++) {
        const double ratio = pressure[0] * kept[0] / (pressure[j] * kept[j]);
        total += weight[j] = ratio < 0.1 ? 0.1 : ratio > 10 ? 10 : ratio;
    }
    const double share = 1 / total;
    for (int j = 0; j < count; j++) cells[t->member[j]] = before[j] * kept[j] + pool * (weight[j] * share);
}

static turn *plan_room(turn *t, uint32_t first, uint32_t side) {
    const uint32_t stride[3] = {1, side, side * side};
    for (uint32_t group = 0; group < 27; group++)
        for (uint32_t z = group % 3; z < side; z += 3)
            for (uint32_t y = group / 3 % 3; y < side; y += 3)
                for (uint32_t x = group / 9; x < side; x += 3, t++) {
                    const uint32_t at[3] = {x, y, z};
                    const uint32_t self = first + (z * side + y) * side + x;
                    t->member[t->count++] = self;
                    for (int axis = 0; axis < 3; axis++) {
                        if (at[axis] > 0) t->member[t->count++] = self - stride[axis];
                        if (at[axis] < side - 1) t->member[t->count++] = self + stride[axis];
                    }
                }
    return t;
}

static uint32_t whole(const char *text) { return (uint32_t)strtoul(text, NULL, 10); }

int main(int argc, char **argv) {
    if (argc != 4) return fputs("usage: mix_yardstick SIDE ROOMS TICKS\n", stderr), 2;
    const uint32_t side = whole(argv[1]), rooms = whole(argv[2]), ticks = whole(argv[3]);
    const size_t room_size = (size_t)side * side * side, count = room_size * rooms;
    cell *cells = aligned_alloc(sizeof(cell), count * sizeof(cell));
    turn *turns = calloc(count, sizeof(turn)), *next = turns;
    if (!cells || !turns) perror("mix_yardstick"), exit(1);
    for (uint32_t room = 0; room < rooms; room++) next = plan_room(next, room * (uint32_t)room_size, side);
    for (size_t i = 0; i < count; i++) {
        cell c = {0};
        for (int gas = FIRST_GAS; gas < FIRST_GAS + GASES; gas++) {
            c[MOLES] += c[gas] = (double)(20 + random() % 80);
            c[HEAT_CAPACITY] += c[gas] * (18 + gas);
        }
        c[ENERGY] = c[HEAT_CAPACITY] * (double)(280 + random() % 30);
        cells[i] = c;
    }
    const clock_t start = clock();
    for (uint32_t tick = 0; tick < ticks; tick++)
        for (size_t i = 0; i < count; i++) take_turn(cells, &turns[i]);
    printf("%.2f\n", 1e9 * (double)(clock() - start) / CLOCKS_PER_SEC / (double)count / ticks);
    exit(cells[0][MOLES] > 0 ? 0 : 1);
}
