#include "server/serve/tcp.h"

#include "server/serve/requests.h"
#include "server/serve/server.h"

#include <errno.h>
#include <unistd.h>

enum { READ_BYTES = 64 << 10, PIECES_IN_A_WRITE = 1024 };

// A libuv stream would read until the socket is empty and queue each write. With a poll handle, shared frames are
// written in place, and a client gets one read in each iteration of the loop.
typedef struct {
    uv_poll_t poll;
    int socket;
    bool blocked; // the kernel takes no more for now
} TcpLink;

static void on_ready(uv_poll_t *poll, int status, int events);

static void watch(Connection *connection) {
    TcpLink *link = connection->link;
    uv_poll_start(&link->poll, (connection->reading ? UV_READABLE : 0) | (link->blocked ? UV_WRITABLE : 0), on_ready);
}

// One write. False if the connection is broken.
static bool write_output(Connection *connection) {
    const TcpLink *link = connection->link;
    struct iovec pieces[PIECES_IN_A_WRITE];
    const size_t count = output_peek(&connection->output, pieces, COUNT_OF(pieces));
    if (!count) return true;
    const ssize_t sent =
        count == 1 ? send(link->socket, pieces[0].iov_base, pieces[0].iov_len, MSG_NOSIGNAL)
                   : sendmsg(link->socket, &(struct msghdr){.msg_iov = pieces, .msg_iovlen = count}, MSG_NOSIGNAL);
    if (sent < 0) return errno == EAGAIN || errno == EINTR;
    connection_sent(connection, (size_t)sent);
    return true;
}

// Writes again only after a write that was cut short by the number of its pieces, rather than by the kernel.
static void write_and_watch(Connection *connection) {
    TcpLink *link = connection->link;
    uint32_t messages;
    do {
        messages = connection->output.queue.count - connection->output.first;
        if (!write_output(connection)) {
            connection_close(connection, NULL);
            return;
        }
    } while (messages > PIECES_IN_A_WRITE &&
             messages - (connection->output.queue.count - connection->output.first) == PIECES_IN_A_WRITE);
    const bool blocked = !output_is_empty(&connection->output);
    if (blocked == link->blocked) return;
    link->blocked = blocked;
    watch(connection);
}

static void tcp_send(Connection *connection) {
    if (!((TcpLink *)connection->link)->blocked) write_and_watch(connection);
}

static void tcp_set_reading(Connection *connection, __attribute__((unused)) bool reading) { watch(connection); }

static void on_closed(uv_handle_t *poll) {
    connection_gone(poll->data);
    free(poll);
}

static void tcp_close(Connection *connection) {
    TcpLink *link = connection->link;
    write_output(connection);
    uv_close((uv_handle_t *)&link->poll, on_closed);
    close(link->socket);
}

static void read_input(Connection *connection) {
    char bytes[READ_BYTES];
    const ssize_t count = recv(((TcpLink *)connection->link)->socket, bytes, sizeof bytes, 0);
    if (count > 0)
        requests_receive(connection, bytes, (size_t)count);
    else if (count == 0)
        requests_end_input(connection);
    else if (errno != EAGAIN && errno != EINTR)
        connection_close(connection, NULL);
}

static void on_ready(uv_poll_t *poll, int status, int events) {
    Connection *connection = poll->data;
    ticker_keep_time(connection->server);
    if (status < 0) connection_close(connection, NULL);
    if (events & UV_WRITABLE && connection->state == CONNECTION_OPEN) write_and_watch(connection);
    if (events & UV_READABLE && connection->state == CONNECTION_OPEN && connection->reading) read_input(connection);
}

bool tcp_accepted(void *server, int socket, const Peer *peer) {
    static const Transport transport = {tcp_send, tcp_set_reading, tcp_close};
    TcpLink *link = allocate_zeroed(1, sizeof *link);
    if (uv_poll_init(((Server *)server)->loop, &link->poll, socket) != 0) {
        free(link);
        close(socket);
        return true;
    }
    link->socket = socket;
    Connection *connection = connection_create(server, &transport, link, peer);
    link->poll.data = connection;
    watch(connection);
    connection_admit(connection);
    return true;
}
