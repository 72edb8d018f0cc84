// Like a visitor, a link has no callbacks: on each beat it moves what it may, on sockets that do not block.
#include "client/soak/guest_link.h"

#include "client/soak/observers.h"
#include "proto/rpc.h"

#include <errno.h>
#include <math.h>
#include <netinet/tcp.h>
#include <string.h>
#include <unistd.h>

enum { HELD_BYTES = 256 << 10, PIECES_PER_BEAT = 16, LARGEST_PIECE_BITS = 17 };
#define LONGEST_LIFE_S 15.0
#define LONGEST_STALL_S 3.0 // well within the server's limit on a half-sent message

// One direction.
typedef struct {
    Text held;
    bool has_ended;
} Flow;

struct GuestLink {
    Soak *soak;
    Guest *guest;
    Random random;
    int client, server; // `server` is -1 until the first byte has shown which port is wanted
    Flow up, down;
    double cut_s, stall_s, stall_end_s; // on the soak's clock
    Text delivered;                     // the start of a message
    Scanner scanner;
    AtmosReplica *replica;
};

static void note_return(Guest *guest) {
    guest->returns += guest->was_cut;
    guest->was_cut = false;
}

static void on_frame(void *context, const AtmosFrame *frame) {
    Guest *guest = context;
    guest->frames++;
    guest->snapshots += frame->is_snapshot;
    guest->last_tick = frame->tick;
}

static void plan_stall(GuestLink *link) {
    const double scale = fmin(1, link->soak->plan.seconds / (2 * LONGEST_LIFE_S));
    link->stall_s = link->soak->ran_s + scale * LONGEST_LIFE_S / 2 * random_unit(&link->random);
    link->stall_end_s = link->stall_s + scale * LONGEST_STALL_S * random_unit(&link->random);
}

GuestLink *guest_link_create(Soak *soak, Guest *guest, int socket, Random random) {
    GuestLink *link = allocate_zeroed(1, sizeof *link);
    *link = (GuestLink){.soak = soak, .guest = guest, .random = random, .client = socket, .server = -1};
    link->replica = atmos_replica_create(&(AtmosListener){.context = guest, .on_frame = on_frame});
    link->cut_s = soak->ran_s + (0.2 + 0.8 * random_unit(&link->random)) * fmin(LONGEST_LIFE_S, soak->plan.seconds / 2);
    plan_stall(link);
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    guest->is_connected = true;
    guest->connections++;
    return link;
}

void guest_link_destroy(GuestLink *link) {
    close(link->client);
    if (link->server >= 0) close(link->server);
    link->guest->is_connected = false;
    atmos_replica_destroy(link->replica);
    list_free(&link->up.held);
    list_free(&link->down.held);
    list_free(&link->delivered);
    free(link);
}

static void drop_front(Text *text, size_t size) {
    text->count -= (uint32_t)size;
    if (size) memmove(text->items, text->items + size, text->count);
}

static void count_delivered(GuestLink *link, const char *bytes, size_t size) {
    link->guest->bytes += size;
    note_return(link->guest);
    if (link->guest->is_websocket) return;
    Text *delivered = &link->delivered;
    text_append(delivered, bytes, size);
    size_t taken = 0, length = 0;
    Error error;
    while (scan_message(&link->scanner, &server_message_limits, delivered->items + taken, delivered->count - taken,
                        &length, &error) == SCAN_COMPLETE) {
        AtmosError wrong;
        if (!atmos_replica_apply(link->replica, delivered->items + taken, length, &wrong))
            note_replica_error(link->soak, "an outside client", &wrong);
        taken += length;
    }
    drop_front(delivered, taken);
}

static void take_in(int socket, Flow *flow) {
    while (!flow->has_ended && flow->held.count < HELD_BYTES) {
        char bytes[16 << 10];
        const ssize_t size = recv(socket, bytes, sizeof bytes, 0);
        if (size < 0 && errno == EAGAIN) return;
        flow->has_ended = size <= 0;
        if (size > 0) text_append(&flow->held, bytes, (size_t)size);
    }
}

// Pieces are of every order of size, from one byte up. A short one often ends the beat, so that it arrives alone.
static void hand_on(GuestLink *link, Flow *flow, int socket) {
    size_t sent = 0;
    for (int piece = 0; piece < PIECES_PER_BEAT && sent < flow->held.count; piece++) {
        const size_t most = 1 + random_below(&link->random, 1U << random_below(&link->random, LARGEST_PIECE_BITS + 1));
        const size_t left = flow->held.count - sent;
        const ssize_t size = send(socket, flow->held.items + sent, most < left ? most : left, MSG_NOSIGNAL);
        if (size < 0 && errno != EAGAIN) {
            flow->has_ended = true;
            sent = flow->held.count;
        }
        if (size < 0) break;
        if (flow == &link->down) count_delivered(link, flow->held.items + sent, (size_t)size);
        sent += (size_t)size;
        if (size < 64 && !random_below(&link->random, 4)) break;
    }
    drop_front(&flow->held, sent);
}

// No msgpack-rpc message begins with a letter.
static void connect_to_server(GuestLink *link) {
    const Child *child = &link->soak->child;
    link->guest->is_websocket = link->up.held.items[0] >= 'A' && link->up.held.items[0] <= 'Z';
    const struct sockaddr_in address = {.sin_family = AF_INET,
                                        .sin_addr.s_addr = htonl(INADDR_LOOPBACK),
                                        .sin_port =
                                            htons(link->guest->is_websocket ? child->http.number : child->rpc.number)};
    link->server = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    setsockopt(link->server, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    link->down.has_ended =
        connect(link->server, (const struct sockaddr *)&address, sizeof address) != 0 && errno != EINPROGRESS;
}

static bool is_stalled(GuestLink *link) {
    const Soak *soak = link->soak;
    if (soak->phase != PHASE_RUNNING || soak->ran_s < link->stall_s) return false;
    if (soak->ran_s < link->stall_end_s) return true;
    link->guest->stalls++;
    plan_stall(link);
    return false;
}

// An attempt to come back that fails is no further cut.
static bool cut(GuestLink *link) {
    link->guest->cuts += !link->guest->was_cut;
    link->guest->was_cut = true;
    return false;
}

bool guest_link_beat(GuestLink *link) {
    if (link->soak->phase == PHASE_RUNNING && link->soak->ran_s >= link->cut_s) return cut(link);
    if (is_stalled(link)) return true;
    take_in(link->client, &link->up);
    if (link->server < 0 && link->up.held.count) connect_to_server(link);
    if (link->server >= 0) {
        take_in(link->server, &link->down);
        if (!link->down.has_ended) hand_on(link, &link->up, link->server);
        hand_on(link, &link->down, link->client);
    }
    if (link->up.has_ended && !link->up.held.count) return false;
    return !link->down.has_ended || link->down.held.count || cut(link);
}
