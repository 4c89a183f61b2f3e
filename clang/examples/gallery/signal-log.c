// Writes a line of text for each signal that one process sends to another.
// packet: 02000000000102000000000288b5d8100000d10300000f000000ffffffff73797374656d63746c00000000000000706f7374677265730000000000000000
// returns: 14129
// from: 6.12

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

struct kill_record {
  __s32 sender, target, signal, result;
  char sender_comm[16], target_comm[16];
};

struct line {
  int length;
  char text[112];
};

struct {
  __uint(type, BPF_MAP_TYPE_RINGBUF);
  __uint(max_entries, 1 << 16);
} lines SEC(".maps");

static const char names[][5] = {"",     "HUP",  "INT",  "QUIT", "ILL",  "TRAP",
                                "ABRT", "BUS",  "FPE",  "KILL", "USR1", "SEGV",
                                "USR2", "PIPE", "ALRM", "TERM"};

static void add_text(struct line *l, const char *s, int max) {
  for (int i = 0; i < max && s[i] && l->length < sizeof(l->text); i++)
    l->text[l->length++] = s[i];
}

static void add_number(struct line *l, int value) {
  char digits[12];
  char *p = digits + sizeof(digits);
  __u32 magnitude = value < 0 ? -(__u32)value : value;
  do {
    *--p = '0' + magnitude % 10;
    magnitude /= 10;
  } while (magnitude);
  if (value < 0)
    *--p = '-';
  add_text(l, p, digits + sizeof(digits) - p);
}

static void add_process(struct line *l, const char *comm, int pid) {
  add_text(l, comm, 16);
  add_text(l, "[", 1);
  add_number(l, pid);
  add_text(l, "]", 1);
}

SEC("tc")
int signal_log(struct __sk_buff *skb) {
  struct kill_record r;
  if (bpf_skb_load_bytes(skb, ETH_HLEN, &r, sizeof(r)) || r.signal <= 0)
    return 0;
  struct line l = {};
  add_process(&l, r.sender_comm, r.sender);
  add_text(&l, " sent SIG", 9);
  if (r.signal < sizeof(names) / sizeof(names[0]))
    add_text(&l, names[r.signal], sizeof(names[0]));
  else
    add_number(&l, r.signal);
  add_text(&l, " to ", 4);
  add_process(&l, r.target_comm, r.target);
  if (r.result) {
    add_text(&l, ": error ", 8);
    add_number(&l, r.result);
  }
  bpf_ringbuf_output(&lines, l.text, l.length, 0);
  return l.length << 8 | (__u8)l.text[l.length - 1];
}

char LICENSE[] SEC("license") = "GPL";
