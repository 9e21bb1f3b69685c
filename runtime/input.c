#include "runtime/input.h"

#include "runtime/activation.h"
#include "runtime/log.h"

#include <errno.h>
#include <stdio_ext.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wchar.h>

/* The loop may never use a stream that is null or closed, so this must not trust it. */
static int descriptor_of(FILE *stream)
{
    return probe_readable((uintptr_t)stream, sizeof(FILE)) ? fileno_unlocked(stream) : -1;
}

/* Whether writing to a stream runs none of the program's code, and leaves the input, if any, alone. */
static bool is_plain_output(FILE *stream, const struct stat *input)
{
    int descriptor = descriptor_of(stream);
    struct stat status;
    if (descriptor < 0 || !input)
        return descriptor >= 0;
    return fstat(descriptor, &status) == 0 &&
           (status.st_dev != input->st_dev || status.st_ino != input->st_ino);
}

/* Files under /proc are regular, but have no size. Bytes that ungetc() pushed back are in no file. */
static bool is_plain_input(FILE *stream, struct stat *status)
{
    int descriptor = descriptor_of(stream);
    return descriptor >= 0 && fstat(descriptor, status) == 0 &&
           (S_ISFIFO(status->st_mode) || (S_ISREG(status->st_mode) && status->st_size > 0)) &&
           __freadable(stream) && !__fwriting(stream) && !ferror_unlocked(stream) && fwide(stream, 0) <= 0 &&
           !stream->_IO_save_base;
}

static FILE *stream_at(par_run *run, unsigned index)
{
    int64_t value = 0;
    if (!survey_value(run->survey, run->site->streams[index], &value))
        return NULL;
    return value == PAR_STANDARD_INPUT ? stdin : (FILE *)at_address((uintptr_t)value);
}

static bool find_start(par_run *run, const struct stat *status, carry *start)
{
    run->reads_pipe = S_ISFIFO(status->st_mode);
    start->at_eof = feof_unlocked(run->input);
    start->position = run->reads_pipe ? 0 : ftello(run->input);
    return run->reads_pipe ? pipe_look(&run->pipe, run->input) : start->position >= 0;
}

bool input_check_streams(par_run *run, carry *start)
{
    struct stat status;
    const struct stat *input = run->flags & PAR_READS ? &status : NULL;
    if (input) {
        run->input = stream_at(run, 0);
        if (!is_plain_input(run->input, &status) || !find_start(run, &status, start))
            return false;
    }
    /* The input is listed once for each call that reads it. */
    for (unsigned i = 0; i < run->site->stream_count; i++)
        if (!(input && run->site->streams[i] == run->site->streams[0]) &&
            !is_plain_output(stream_at(run, i), input))
            return false;
    return !(run->flags & PAR_PRINTS) || (is_plain_output(stdout, input) && is_plain_output(stderr, input));
}

/* No function sets the indicator, but the flag is part of glibc's ABI: feof_unlocked() is inlined. */
static void set_eof(FILE *stream, bool at_eof)
{
    if (at_eof)
        stream->_flags |= _IO_EOF_SEEN;
}

void input_commit(par_run *run, int64_t position, bool at_eof)
{
    int saved = errno;
    if (run->reads_pipe)
        pipe_move(&run->pipe, run->input, (size_t)position);
    else
        (void)fseeko(run->input, position, SEEK_SET);
    set_eof(run->input, at_eof);
    errno = saved;
}

/* Running out is an error, so that the task fails: only the original code may wait for more. */
static ssize_t read_arrived(const buffer *arrived, char *bytes, size_t size, size_t offset)
{
    size = least(size, arrived->used - offset);
    memcpy(bytes, arrived->bytes + offset, size);
    return size ? (ssize_t)size : -1;
}

static ssize_t read_private(void *cookie, char *bytes, size_t size)
{
    const par_run *run = ((task *)cookie)->run;
    private_input *own = &((task *)cookie)->input;
    ssize_t got = run->reads_pipe ? read_arrived(&run->pipe.arrived, bytes, size, (size_t)own->offset)
                                  : pread(fileno_unlocked(run->input), bytes, size, own->offset);
    if (got > 0)
        own->offset += got;
    return got;
}

static int seek_private(void *cookie, off64_t *offset, int whence)
{
    private_input *own = &((task *)cookie)->input;
    if (whence == SEEK_END || ((task *)cookie)->run->reads_pipe) {
        errno = ESPIPE;
        return -1;
    }
    own->offset = *offset += whence == SEEK_CUR ? own->offset : 0;
    return 0;
}

void input_load(task *job, const carry *start)
{
    private_input *own = &job->input;
    int saved = errno;
    if (!own->file)
        own->file =
            fopencookie(job, "r", (cookie_io_functions_t){.read = read_private, .seek = seek_private});
    if (!own->file)
        activation_fail();
    /* A task that crashes in the library must leave no lock behind. */
    __fsetlocking(own->file, FSETLOCKING_BYCALLER);
    __fpurge(own->file);
    clearerr_unlocked(own->file);
    set_eof(own->file, start->at_eof);
    own->offset = own->noted_position = own->logged_position = start->position;
    own->logged_eof = start->at_eof;
    errno = saved;
}

static int64_t position_of(const private_input *own)
{
    if (ferror_unlocked(own->file) || own->file->_IO_save_base)
        activation_fail();
    return own->offset - (own->file->_IO_read_end - own->file->_IO_read_ptr);
}

void input_save(task *job, carry *end)
{
    end->position = position_of(&job->input);
    end->at_eof = feof_unlocked(job->input.file);
}

void input_log(task *job)
{
    private_input *own = &job->input;
    int64_t position = position_of(own);
    bool at_eof = feof_unlocked(own->file);
    if (position != own->logged_position || at_eof != own->logged_eof)
        log_add(job, LOG_POSITION, (uintptr_t)position * 2 + at_eof, NULL, 0);
    own->logged_position = position;
    own->logged_eof = at_eof;
}

size_t input_consumed(void)
{
    private_input *own = &this_thread->current->task->input;
    int64_t before = own->noted_position;
    own->noted_position = position_of(own);
    return (size_t)(own->noted_position - before);
}

int64_t input_line(char *line, size_t capacity, int delimiter)
{
    activation *current = shield_raise();
    private_input *own = &current->task->input;
    ssize_t length = getdelim(&own->line, &own->line_capacity, delimiter, own->file);
    if (length < 0 || !line || (size_t)length >= capacity)
        activation_fail();
    memcpy(line, own->line, (size_t)length + 1);
    shield_lower(current);
    return length;
}

void *input_spare(size_t size)
{
    activation *current = shield_raise();
    buffer *spare = &current->task->input.spare;
    if (!buffer_reserve(spare, most(size, 1)))
        activation_fail();
    shield_lower(current);
    return spare->bytes;
}
