#include "graph/spots.h"

#include <stdlib.h>

enum { LARGEST_OFFSET = 1 << 29 };

static int64_t gcd(int64_t a, int64_t b)
{
    return b ? gcd(b, a % b) : llabs(a);
}

spot spot_of(object_set objects)
{
    return (spot){objects, (objects & ~OLDER_MEMORY) != 0, {{objects & ~OLDER_MEMORY, 0, 0}}};
}

spot spot_anywhere(void)
{
    return spot_moved(spot_of(ALL_MEMORY), 0, 1);
}

static bool is_modest(int64_t number)
{
    return number > -LARGEST_OFFSET && number < LARGEST_OFFSET;
}

spot spot_moved(spot from, int64_t offset, int64_t stride)
{
    for (uint32_t i = 0; i < from.count; i++) {
        spot_part *part = &from.parts[i];
        if (is_modest(offset) && is_modest(stride) && is_modest(part->offset + offset))
            *part = (spot_part){part->objects, (int32_t)(part->offset + offset),
                                (int32_t)gcd(part->stride, stride)};
        else
            *part = (spot_part){part->objects, 0, 1};
    }
    return from;
}

static spot_part merged(spot_part a, spot_part b)
{
    return (spot_part){a.objects | b.objects, a.offset,
                       (int32_t)gcd(gcd(a.stride, b.stride), a.offset - b.offset)};
}

static bool add_part(spot *into, spot_part more)
{
    spot_part *nearest = &into->parts[SPOT_PARTS - 1];
    for (uint32_t i = 0; i < into->count; i++) {
        spot_part *part = &into->parts[i], both = merged(*part, more);
        if (both.objects == part->objects && both.stride == part->stride)
            return false;
        nearest = part->objects & more.objects ? part : nearest;
    }
    if (into->count < SPOT_PARTS)
        into->parts[into->count++] = more;
    else
        *nearest = merged(*nearest, more);
    return true;
}

bool spot_widen(spot *into, spot more)
{
    bool grew = more.objects & ~into->objects;
    into->objects |= more.objects;
    for (uint32_t i = 0; i < more.count; i++)
        grew |= add_part(into, more.parts[i]);
    return grew;
}

bool spot_is_exact(spot place)
{
    return place.count == 1 && place.parts[0].stride == 0 && !(place.objects & OLDER_MEMORY);
}

static bool parts_overlap(spot_part a, int64_t a_size, spot_part b, int64_t b_size)
{
    if (!(a.objects & b.objects) || a_size < 0 || b_size < 0)
        return a.objects & b.objects;
    int64_t period = gcd(a.stride, b.stride), ahead = b.offset - a.offset;
    if (period == 0)
        return ahead < a_size && -ahead < b_size;
    ahead = (ahead % period + period) % period;
    return ahead < a_size || period - ahead < b_size;
}

bool spots_overlap(spot a, int64_t a_size, spot b, int64_t b_size)
{
    for (uint32_t i = 0; i < a.count && (a.objects & b.objects); i++)
        for (uint32_t j = 0; j < b.count; j++)
            if (parts_overlap(a.parts[i], a_size, b.parts[j], b_size))
                return true;
    return false;
}
