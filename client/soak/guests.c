#include "client/soak/guests.h"

#include "common/cli/terminal.h"

#include <errno.h>
#include <netdb.h>
#include <string.h>
#include <unistd.h>

static bool name_of(const struct sockaddr_storage *address, char host[ADDRESS_BYTES], char port[NI_MAXSERV]) {
    return getnameinfo((const struct sockaddr *)address, sizeof *address, host, ADDRESS_BYTES, port, NI_MAXSERV,
                       NI_NUMERICHOST | NI_NUMERICSERV) == 0;
}

// HOST:PORT, [IPV6]:PORT, or a port alone, which means loopback.
static bool resolve(const char *text, struct addrinfo **found, Error *error) {
    const char *colon = strrchr(text, ':'), *port = colon ? colon + 1 : text;
    const size_t digits = strspn(port, "0123456789");
    if (!digits || digits > 5 || port[digits] || strtol(port, NULL, 10) > UINT16_MAX)
        return failure(error, ERROR_BAD_REQUEST, "--listen takes PORT or HOST:PORT, not \"%s\"", text);
    char host[ADDRESS_BYTES] = "127.0.0.1";
    const int brackets = text[0] == '[' && colon && colon - text > 2 && colon[-1] == ']';
    if (colon && colon != text)
        snprintf(host, sizeof host, "%.*s", (int)(colon - text) - 2 * brackets, text + brackets);
    const int status = getaddrinfo(host, port, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, found);
    return !status || failure(error, ERROR_BAD_REQUEST, "cannot listen on %s: %s", text, gai_strerror(status));
}

bool guests_listen(Soak *soak, Error *error) {
    struct addrinfo *found = NULL;
    if (!resolve(soak->plan.listen, &found, error)) return false;
    struct Guests *guests = allocate_zeroed(1, sizeof *guests);
    soak->guests = guests;
    guests->listener = socket(found->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    setsockopt(guests->listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    struct sockaddr_storage bound = {0};
    char host[ADDRESS_BYTES], port[NI_MAXSERV];
    const bool listens = bind(guests->listener, found->ai_addr, found->ai_addrlen) == 0 &&
                         listen(guests->listener, MOST_GUEST_LINKS) == 0 &&
                         getsockname(guests->listener, (struct sockaddr *)&bound, &(socklen_t){sizeof bound}) == 0 &&
                         name_of(&bound, host, port);
    if (listens)
        snprintf(guests->address, sizeof guests->address, bound.ss_family == AF_INET6 ? "[%.64s]:%.5s" : "%.64s:%.5s",
                 host, port);
    else
        error_set(error, ERROR_BAD_REQUEST, NULL, "cannot listen on %s: %s", soak->plan.listen, strerror(errno));
    freeaddrinfo(found);
    return listens;
}

static void on_token(void *context, const AtmosValue *token, const AtmosError *error) {
    Soak *soak = context;
    if (error || token->kind != ATMOS_STRING) {
        soak_fail(soak, "the outside clients' user could not be added: %s", error ? error->message : "no token came");
        return;
    }
    progress_clear();
    print_line(stderr, STYLE_BOLD, "outside clients may connect to %s, and sign in as a player with %s",
               soak->guests->address, token->string);
}

void guests_invite(Soak *soak) {
    atmos_call_json(soak->control, "add_user", "[\"guest\", \"player\"]", on_token, soak);
}

// Nothing names a client, so a new connection is taken for one of the same host that is away. NULL if there is no room.
static Guest *guest_at(struct Guests *guests, const char *host) {
    Guest *away = NULL;
    for (uint32_t i = 0; i < guests->count; i++) {
        Guest *guest = &guests->each[i];
        if (!guest->is_connected && strcmp(guest->host, host) == 0 && (!away || (guest->was_cut && !away->was_cut)))
            away = guest;
    }
    if (away || guests->count == MOST_GUESTS) return away;
    Guest *guest = &guests->each[guests->count];
    guests->count++;
    snprintf(guest->host, sizeof guest->host, "%s", host);
    return guest;
}

static void accept_guests(Soak *soak) {
    struct Guests *guests = soak->guests;
    for (int tries = 0; tries < MOST_GUEST_LINKS && guests->links.count < MOST_GUEST_LINKS; tries++) {
        struct sockaddr_storage peer = {0};
        const int socket = accept4(guests->listener, (struct sockaddr *)&peer, &(socklen_t){sizeof peer},
                                   SOCK_NONBLOCK | SOCK_CLOEXEC);
        if (socket < 0) return;
        char host[ADDRESS_BYTES], port[NI_MAXSERV];
        Guest *guest = name_of(&peer, host, port) ? guest_at(guests, host) : NULL;
        if (guest)
            list_push(&guests->links,
                      guest_link_create(soak, guest, socket, soak_random(soak, CHOICE_GUEST, guests->accepted)));
        else
            close(socket);
        guests->accepted++;
    }
}

void guests_beat(Soak *soak) {
    struct Guests *guests = soak->guests;
    for (uint32_t i = guests->links.count; i-- > 0;) {
        if (guest_link_beat(guests->links.items[i])) continue;
        guest_link_destroy(guests->links.items[i]);
        guests->links.count--;
        guests->links.items[i] = guests->links.items[guests->links.count];
    }
    accept_guests(soak);
}

bool guests_are_back(const Soak *soak) {
    for (uint32_t i = 0; i < soak->guests->count; i++)
        if (soak->guests->each[i].was_cut) return false;
    return true;
}

void guests_free(Soak *soak) {
    struct Guests *guests = soak->guests;
    if (!guests) return;
    for (uint32_t i = 0; i < guests->links.count; i++) guest_link_destroy(guests->links.items[i]);
    list_free(&guests->links);
    close(guests->listener);
    free(guests);
}
