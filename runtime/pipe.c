#include "runtime/pipe.h"

#include <fcntl.h>
#include <unistd.h>

/* What a new pipe holds, and so the most that tee() can copy into one. */
enum { PIPE_BYTES = 64 << 10 };

static void append_waiting(buffer *arrived, int descriptor)
{
    int ends[2];
    if (!buffer_reserve(arrived, PIPE_BYTES) || pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0)
        return;
    if (tee(descriptor, ends[1], PIPE_BYTES, SPLICE_F_NONBLOCK) > 0) {
        ssize_t got = read(ends[0], arrived->bytes + arrived->used, PIPE_BYTES);
        arrived->used += got > 0 ? (size_t)got : 0;
    }
    close(ends[0]);
    close(ends[1]);
}

bool pipe_look(pipe_view *view, FILE *stream)
{
    /* These members are part of glibc's ABI: getc_unlocked() is inlined. */
    size_t buffered = (size_t)(stream->_IO_read_end - stream->_IO_read_ptr);
    view->arrived.used = view->taken = 0;
    if (buffered && !buffer_append(&view->arrived, stream->_IO_read_ptr, buffered))
        return false;
    append_waiting(&view->arrived, fileno_unlocked(stream));
    return view->arrived.used > 0;
}

void pipe_move(pipe_view *view, FILE *stream, size_t position)
{
    /* Smaller than the stream's buffer, so that it is refilled just as the program would have had it. */
    char unwanted[512];
    while (view->taken > position)
        (void)ungetc((unsigned char)view->arrived.bytes[--view->taken], stream);
    while (view->taken < position) {
        size_t step = least(position - view->taken, sizeof unwanted);
        (void)!fread(unwanted, 1, step, stream);
        view->taken += step;
    }
}
