// Writes a file event as a JSON object, escaping the strings in it.
// packet: 02000000000102000000000288b5300c0000e8030000746172000000000000000000000000002f7372762f696e2f226f646422096e616d655c012e74787400000000000000000000000000000000000000000000000000000000000000000000000000000000
// returns: 83

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define JSON_SIZE 512

struct file_event {
  __u32 pid, uid;
  char comm[16], path[64];
};

struct output {
  char text[JSON_SIZE];
};

struct writer {
  char *pos, *end;
  bool full;
};

struct {
  __uint(type, BPF_MAP_TYPE_PERCPU_ARRAY);
  __uint(max_entries, 1);
  __type(key, __u32);
  __type(value, struct output);
} outputs SEC(".maps");

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 18);
} events SEC(".maps");

static void put_char(struct writer *w, char c) {
  if (w->pos == w->end)
    w->full = true;
  else
    *w->pos++ = c;
}

static void put_raw(struct writer *w, const char *s) {
  while (*s)
    put_char(w, *s++);
}

static void put_number(struct writer *w, __u32 value) {
  __u32 scale = 1;
  while (value / scale >= 10)
    scale *= 10;
  for (; scale; scale /= 10)
    put_char(w, '0' + value / scale % 10);
}

static void put_string(struct writer *w, const char *s, int max) {
  put_char(w, '"');
  for (int i = 0; i < max && s[i]; i++) {
    __u8 c = s[i];
    if (c < ' ') {
      put_raw(w, "\\u00");
      put_char(w, '0' + (c >> 4));
      put_char(w, "0123456789abcdef"[c % 16]);
      continue;
    }
    if (c == '"' || c == '\\')
      put_char(w, '\\');
    put_char(w, c);
  }
  put_char(w, '"');
}

SEC("xdp")
int json_event(struct xdp_md *ctx) {
  struct file_event e;
  __u32 zero = 0;
  struct output *out = bpf_map_lookup_elem(&outputs, &zero);
  if (!out || bpf_xdp_load_bytes(ctx, ETH_HLEN, &e, sizeof(e)))
    return 0;
  struct writer w = {out->text, out->text + JSON_SIZE};
  put_raw(&w, "{\"pid\":");
  put_number(&w, e.pid);
  put_raw(&w, ",\"uid\":");
  put_number(&w, e.uid);
  put_raw(&w, ",\"comm\":");
  put_string(&w, e.comm, sizeof(e.comm));
  put_raw(&w, ",\"path\":");
  put_string(&w, e.path, sizeof(e.path));
  put_char(&w, '}');
  if (w.full)
    return 1;
  bpf_ringbuf_output(&events, out->text, w.pos - out->text, 0);
  return w.pos - out->text;
}

char LICENSE[] SEC("license") = "GPL";
