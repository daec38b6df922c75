/* Read batches, set each call up, hand it to a run mode, and append its result. */
#include "host.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>

enum {
    CHUNK_BYTES = 1 << 16, /* streams are copied in pieces, or they would count as the case's */
    EXCERPT_BYTES = 1 << 16,
    RESULTS_BYTES = 1 << 25,
    NAME_BYTES = 4096,
    TRUSTED_CALLS = 32,
    KEPT_BYTES = 4096,
    ARGUMENT_BYTES = 1 << 18,
    MOST_ARGUMENTS = 4096,
};

struct ResultHead {
    int32_t status;
    uint32_t flooded, stdout_size, stderr_size;
    double cpu, peak_mb;
};

struct Server {
    struct RunMode mode;
    char *program_name;
    const volatile char *go_on; /* the batch's first byte */
    off_t batch_offset;
    size_t unread_from, unread_to; /* in `incoming` */
    size_t stdin_size, results_size;
    uint64_t output_limit;
    bool stale;         /* stdout still holds an earlier call's output */
    size_t plain_calls; /* in a row, that opened and closed no file */
    char output_name[NAME_BYTES], file_name[NAME_BYTES];
    char *argv[MOST_ARGUMENTS + 2];
    char incoming[CHUNK_BYTES], outgoing[CHUNK_BYTES + EXCERPT_BYTES], words[ARGUMENT_BYTES];
};

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* A host may simply die: the runner then runs the call in a fresh process. */
static void require(bool condition) {
    if (!condition)
        _exit(1);
}

void stress_reply(enum Reply reply) {
    char byte = (char)reply;
    require(writev(REPLIES, &(struct iovec){&byte, 1}, 1) == 1);
}

/* The next bytes of the batch: at least one, and at most `*size`, which is updated. */
static const char *next_piece(struct Server *server, size_t *size) {
    if (server->unread_from == server->unread_to) {
        ssize_t got = pread(BATCH, server->incoming, CHUNK_BYTES, server->batch_offset);
        require(got > 0);
        server->batch_offset += got;
        server->unread_from = 0;
        server->unread_to = (size_t)got;
    }
    *size = least(*size, server->unread_to - server->unread_from);
    server->unread_from += *size;
    return server->incoming + server->unread_from - *size;
}

static void take_bytes(struct Server *server, void *target, size_t size) {
    for (size_t done = 0, piece; done < size; done += piece) {
        piece = size - done;
        const char *source = next_piece(server, &piece);
        memcpy((char *)target + done, source, piece);
    }
}

static uint32_t take_number(struct Server *server) {
    uint32_t number;
    take_bytes(server, &number, sizeof number);
    return number;
}

/* Returns the room that the string takes. */
static size_t take_string(struct Server *server, char *target, size_t room) {
    size_t size = take_number(server);
    require(size < room);
    take_bytes(server, target, size);
    target[size] = '\0';
    return size + 1;
}

/* Returns the blob's size. A negative `file` discards it. */
static size_t take_into_file(struct Server *server, int file) {
    size_t size = take_number(server);
    for (size_t done = 0, piece; done < size; done += piece) {
        piece = size - done;
        const char *source = next_piece(server, &piece);
        require(file < 0 || pwrite(file, source, piece, (off_t)done) == (ssize_t)piece);
    }
    return size;
}

static void load_stdin(struct Server *server) {
    size_t size = take_into_file(server, OWN_STDIN);
    if (size < server->stdin_size)
        require(ftruncate(OWN_STDIN, (off_t)size) == 0);
    server->stdin_size = size;
    lseek(OWN_STDIN, 0, SEEK_SET);
}

static void load_arguments(struct Server *server, uint32_t count) {
    require(count <= MOST_ARGUMENTS);
    size_t used = strlen(server->program_name) + 1;
    server->argv[0] = memcpy(server->words, server->program_name, used);
    for (uint32_t index = 1; index <= count; index++) {
        server->argv[index] = server->words + used;
        used += take_string(server, server->words + used, ARGUMENT_BYTES - used);
    }
    server->argv[count + 1] = NULL;
}

static void lay_files(struct Server *server, uint32_t count) {
    while (count--) {
        take_string(server, server->file_name, NAME_BYTES);
        int file = stress_create_file(server->file_name);
        size_t size = take_into_file(server, file);
        require(file >= 0 || size == 0);
        if (file >= 0)
            close_descriptor(file);
    }
}

static size_t size_of(int file) {
    off_t end = file < 0 ? 0 : lseek(file, 0, SEEK_END);
    return end < 0 ? 0 : (size_t)end;
}

static void fetch(int file, char *target, size_t size, size_t offset) {
    require(size == 0 || pread(file, target, size, (off_t)offset) == (ssize_t)size);
}

static void clear_stream(int stream) {
    require(ftruncate(stream, 0) == 0);
    lseek(stream, 0, SEEK_SET);
}

/* Negative if the call left no such file. */
static int open_named_output(const char *name) {
    struct stat status;
    if (fstatat(FOLDER, name, &status, 0) != 0 || !S_ISREG(status.st_mode))
        return -1;
    return openat(FOLDER, name, O_RDONLY);
}

static void send_result(struct Server *server, const struct Ending *ending) {
    bool named = server->output_name[0];
    int output = named ? open_named_output(server->output_name) : OWN_STDOUT;
    /* Emptying a file is dear. A program that only ever writes on has its output overwritten. */
    server->plain_calls = ending->used_files ? 0 : server->plain_calls + 1;
    bool overwrites = server->plain_calls >= TRUSTED_CALLS;
    size_t printed = overwrites ? (size_t)lseek(OWN_STDOUT, 0, SEEK_CUR) : size_of(OWN_STDOUT);
    size_t err_size = size_of(OWN_STDERR);
    size_t out_size = named ? size_of(output) : printed;
    bool flooded = out_size > server->output_limit || err_size > server->output_limit;
    if (flooded)
        out_size = least(out_size, EXCERPT_BYTES);
    size_t excerpt = least(err_size, EXCERPT_BYTES);
    struct ResultHead head = {ending->status,    flooded,     (uint32_t)out_size,
                              (uint32_t)excerpt, ending->cpu, ending->peak_mb};
    size_t sent = 0;
    do {
        size_t head_size = sent ? 0 : sizeof head, piece = least(out_size - sent, CHUNK_BYTES);
        fetch(output, server->outgoing, piece, sent);
        sent += piece;
        if (sent == out_size) {
            fetch(OWN_STDERR, server->outgoing + piece, excerpt, err_size - excerpt);
            piece += excerpt;
        }
        struct iovec parts[] = {{&head, head_size}, {server->outgoing, piece}};
        require(writev(RESULTS, parts, 2) == (ssize_t)(head_size + piece));
        server->results_size += head_size + piece;
    } while (sent < out_size);
    if (named && output >= 0)
        close_descriptor(output);
    server->stale = overwrites && printed <= KEPT_BYTES;
    if (server->stale)
        lseek(OWN_STDOUT, 0, SEEK_SET);
    else if (printed)
        clear_stream(OWN_STDOUT);
    if (err_size)
        clear_stream(OWN_STDERR);
}

static enum Reply run_call(struct Server *server) {
    uint32_t arguments = take_number(server), files = take_number(server);
    load_stdin(server);
    load_arguments(server, arguments);
    lay_files(server, files);
    struct Ending ending = server->mode.run(server->mode.state, (int)arguments + 1, server->argv);
    if (ending.reply == UNFIT)
        return UNFIT;
    require(!(server->stale && ending.used_files)); /* its output cannot be told from the old */
    send_result(server, &ending);
    if (ending.used_files)
        server->stdin_size = SIZE_MAX;
    /* The supervisor removes what the host could not. */
    if ((files || ending.used_files) && !stress_empty_folder(FOLDER))
        return SPENT;
    return ending.reply;
}

static enum Reply run_batch(struct Server *server) {
    server->batch_offset = 0;
    server->unread_from = server->unread_to = server->results_size = 0;
    server->stdin_size = SIZE_MAX;
    take_number(server);
    uint32_t calls = take_number(server);
    take_bytes(server, &server->output_limit, sizeof server->output_limit);
    take_string(server, server->output_name, NAME_BYTES);
    enum Reply reply = READY;
    while (calls--) {
        reply = run_call(server);
        if (reply != READY || !*server->go_on || server->results_size > RESULTS_BYTES)
            break;
    }
    return reply;
}

void stress_serve(struct RunMode mode, char *program_name) {
    struct Server *server = stress_allocate(sizeof *server);
    server->mode = mode;
    server->program_name = program_name;
    server->go_on = mmap(NULL, 1, PROT_READ, MAP_SHARED, BATCH, 0);
    require(server->go_on != MAP_FAILED);
    stress_reply(READY);
    char command;
    while (readv(COMMANDS, &(struct iovec){&command, 1}, 1) == 1)
        stress_reply(run_batch(server));
    _exit(0);
}
