// Finds the W3C trace context of an HTTP request with bpf_loop and reports it.
// packet: 0200000000010200000000020800450000981234400040063bf0c0000201c6336407a0280050102030400000004d5018200000000000474554202f6361727420485454502f312e310d0a486f73743a2073686f702e6578616d706c650d0a7472616365706172656e743a2030302d35636530653961353630313566656335616164666133323861653339383131352d616235346139386365623166306164322d30310d0a0d0a
// returns: 1246775414

#include <linux/bpf.h>

#include <bpf/bpf_helpers.h>

#define NAME "\ntraceparent: "
#define NAME_LEN (sizeof(NAME) - 1)
#define VALUE_LEN 55

struct scratch {
  char text[1024];
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct scratch);
} scratch SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} spans SEC(".maps");

struct span {
  __u8 trace[16], parent[8], flags;
};

struct search {
  const char *text, *value;
};

static long try_at(__u32 i, struct search *s) {
  if (__builtin_memcmp(s->text + i, NAME, NAME_LEN))
    return 0;
  s->value = s->text + i + NAME_LEN;
  return 1;
}

static int unhex(__u8 *out, const char *in, int bytes) {
  for (int i = 0; i < 2 * bytes; i++) {
    char c = in[i];
    if (c >= '0' && c <= '9')
      out[i / 2] = out[i / 2] << 4 | (c - '0');
    else if (c >= 'a' && c <= 'f')
      out[i / 2] = out[i / 2] << 4 | (c - 'a' + 10);
    else
      return -1;
  }
  return 0;
}

SEC("tc")
int traceparent(struct __sk_buff *skb) {
  __u32 zero = 0, len = skb->len;
  struct scratch *buf = bpf_map_lookup_elem(&scratch, &zero);
  if (!buf || len < NAME_LEN + VALUE_LEN)
    return 0;
  if (len > sizeof(buf->text))
    len = sizeof(buf->text);
  if (bpf_skb_load_bytes(skb, 0, buf->text, len))
    return 0;

  struct search s = {buf->text, NULL};
  bpf_loop(len - NAME_LEN - VALUE_LEN + 1, try_at, &s, 0);
  if (!s.value)
    return 1;
  struct span span = {};
  if (unhex(span.trace, s.value + 3, 16) ||
      unhex(span.parent, s.value + 36, 8) ||
      unhex(&span.flags, s.value + 53, 1))
    return 2;
  bpf_ringbuf_output(&spans, &span, sizeof(span), 0);
  __u32 result = span.flags;
  for (int i = 0; i < 16; i++)
    result = result * 31 + span.trace[i] + span.parent[i / 2];
  return result & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
