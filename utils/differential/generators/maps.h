// Array maps, and their native twins.

#ifdef __bpf__
static void *(*const map_lookup)(void *map, const void *key) = (void *)1;

#define ARRAY_MAP(name, value_type, count)                                     \
  struct {                                                                     \
    int (*type)[2];                                                            \
    int (*max_entries)[count];                                                 \
    u32 *key;                                                                  \
    value_type *value;                                                         \
  } name SEC(".maps")
#define LOOKUP(map, key) map_lookup(&map, key)
#else
#define ARRAY_MAP(name, value_type, count) value_type name[count]
#define LOOKUP(map, key)                                                       \
  (*(key) < sizeof(map) / sizeof(*map) ? (void *)&map[*(key)] : (void *)0)
#endif
