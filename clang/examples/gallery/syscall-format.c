// Prints a system call and its arguments as text, from a table of formats.
// packet: 02000000000102000000000288b501000000feffffffffffffff0300000000000000000000000000000041020000000000002f6574632f686f7374730000000000000000000000000000
// returns: 8451
// flags: -mllvm -bpf-runtime-checks

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

struct call {
  __u32 number;
  __s64 result;
  __u64 args[3];
  char text[24];
} __attribute__((packed));

struct line {
  __u32 len;
  char text[124];
};

static const char *const formats[] = {
    "read(%d, %x, %d)", "openat(%d, \"%s\", %x)", "close(%d)", "chdir(\"%s\")"};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 65536);
} lines SEC(".maps");

static void put(struct line *l, char c) {
  if (l->len < sizeof(l->text))
    l->text[l->len++] = c;
}

static void put_number(struct line *l, __u64 value, __u32 base) {
  char digits[20];
  int n = 0;
  do {
    digits[n++] = "0123456789abcdef"[value % base];
    value /= base;
  } while (value);
  while (n)
    put(l, digits[--n]);
}

static void put_signed(struct line *l, __s64 value) {
  if (value < 0)
    put(l, '-');
  put_number(l, value < 0 ? -(__u64)value : value, 10);
}

SEC("tc")
int syscall_format(struct __sk_buff *skb) {
  struct call c;
  struct line l = {};
  if (bpf_skb_load_bytes(skb, ETH_HLEN, &c, sizeof(c)) ||
      c.number >= sizeof(formats) / sizeof(*formats))
    return 0;
  int arg = 0;
  for (const char *f = formats[c.number]; *f; f++) {
    if (*f != '%') {
      put(&l, *f);
      continue;
    }
    __u64 value = c.args[arg++];
    switch (*++f) {
    case 'd':
      put_signed(&l, value);
      break;
    case 'x':
      put(&l, '0');
      put(&l, 'x');
      put_number(&l, value, 16);
      break;
    case 's':
      for (int i = 0; i < sizeof(c.text) && c.text[i]; i++)
        put(&l, c.text[i] < ' ' ? '?' : c.text[i]);
      break;
    }
  }
  put(&l, '=');
  put_signed(&l, c.result);
  bpf_ringbuf_output(&lines, &l, sizeof(l.len) + l.len, 0);
  return l.len << 8 | arg;
}

char LICENSE[] SEC("license") = "GPL";
