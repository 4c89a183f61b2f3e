// Spells out the flags and mode of an open call as a tracer would print them.
// packet: 02000000000102000000000288b541020840a00100000000000000000000000000000000000000000000000000000000000000000000000000000000
// returns: 495546254
// flags: -mllvm -bpf-runtime-checks

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define CREATE 0100

static const struct {
  __u32 bit;
  char name[12];
} flags[] = {{CREATE, "O_CREAT"},     {0200, "O_EXCL"},
             {01000, "O_TRUNC"},      {02000, "O_APPEND"},
             {04000, "O_NONBLOCK"},   {040000, "O_DIRECT"},
             {0400000, "O_NOFOLLOW"}, {02000000, "O_CLOEXEC"}};

static const char access_modes[4][12] = {"O_RDONLY", "O_WRONLY", "O_RDWR",
                                         "O_ACCMODE"};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} lines SEC(".maps");

static char *append(char *out, const char *s) {
  while (*s)
    *out++ = *s++;
  return out;
}

SEC("xdp")
int open_flags(struct xdp_md *ctx) {
  struct {
    __u32 flags, mode;
  } call;
  if (bpf_xdp_load_bytes(ctx, ETH_HLEN, &call, sizeof(call)))
    return 0;

  // All the names, the unknown bits and the mode fit with room to spare.
  char line[128];
  char *out = append(line, access_modes[call.flags & 3]);
  __u32 rest = call.flags & ~3;
  for (int i = 0; i < sizeof(flags) / sizeof(flags[0]); i++)
    if (rest & flags[i].bit) {
      *out++ = '|';
      out = append(out, flags[i].name);
      rest &= ~flags[i].bit;
    }
  if (rest) {
    out = append(out, "|0x");
    for (int shift = (31 - __builtin_clz(rest)) / 4 * 4; shift >= 0; shift -= 4)
      *out++ = "0123456789abcdef"[rest >> shift & 15];
  }
  if (call.flags & CREATE) {
    out = append(out, ", ");
    for (int i = 0; i < 9; i++)
      *out++ = call.mode & 0400 >> i ? "rwx"[i % 3] : '-';
  }
  bpf_ringbuf_output(&lines, line, out - line, 0);
  __u32 digest = 0;
  for (char *p = line; p < out; p++)
    digest = digest * 31 + *p;
  return digest & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
