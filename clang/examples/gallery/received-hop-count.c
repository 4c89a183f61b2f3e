// Unfolds the Received headers of a mail message and stops one that has passed through this relay too often.
// packet: 0200000000010200000000020800450000d81234400040063bb0c0000201c6336407a0280019000003e8000007d0501820000000000052656365697665643a2066726f6d20612e6578616d706c650d0a096279206d782e636f72702e6578616d706c6520776974682045534d54503b0d0a5375626a6563743a206279206d782e636f72702e6578616d706c650d0a52454345495645443a2066726f6d20622e6578616d706c65202873656e7420627920286f6c6429206d782e636f72702e6578616d706c65292062790d0a2072656c61792e6578616d706c653b204d6f6e0d0a0d0a626f6479
// returns: 210

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <linux/in.h>
#include <linux/ip.h>
#include <linux/tcp.h>

#include <bpf/bpf_endian.h>
#include <bpf/bpf_helpers.h>

#define SELF "mx.corp.example"
#define MAX_HOPS 25
#define MAX_VISITS 3

struct trace {
  char word[40];
  int length, received, after_by, hops, visits;
};

static int same(const char *a, const char *b) {
  while (*a && *a == *b) {
    a++;
    b++;
  }
  return *a == *b;
}

static void *tcp_payload(void *data, void *end, __u16 port) {
  struct ethhdr *eth = data;
  struct iphdr *ip = (void *)(eth + 1);
  if ((void *)(ip + 1) > end || eth->h_proto != bpf_htons(ETH_P_IP) ||
      ip->protocol != IPPROTO_TCP || ip->ihl < 5)
    return NULL;
  struct tcphdr *tcp = (void *)ip + ip->ihl * 4;
  if ((void *)(tcp + 1) > end || tcp->doff < 5 ||
      (tcp->dest != bpf_htons(port) && tcp->source != bpf_htons(port)))
    return NULL;
  void *payload = (void *)tcp + tcp->doff * 4;
  return payload <= end ? payload : NULL;
}

static void end_word(struct trace *t) {
  if (!t->length)
    return;
  t->word[t->length] = 0;
  t->length = 0;
  if (t->received && t->after_by && same(t->word, SELF))
    t->visits++;
  t->after_by = same(t->word, "by");
}

SEC("xdp")
int received_hop_count(struct xdp_md *ctx) {
  const char *end = (void *)(long)ctx->data_end,
             *p = tcp_payload((void *)(long)ctx->data,
                              (void *)(long)ctx->data_end, 25);
  if (!p)
    return 0;
  struct trace t = {};
  int line_start = 1, in_name = 0, comments = 0;
  for (; p < end; p++) {
    char c = *p;
    if (c == '\r')
      continue;
    if (line_start) {
      if (c == '\n')
        break;
      if (c != ' ' && c != '\t') {
        in_name = 1;
        t.received = t.after_by = comments = 0;
      }
    }
    line_start = c == '\n';
    if (in_name && c == ':') {
      t.word[t.length] = 0;
      t.received = same(t.word, "received");
      t.hops += t.received;
      t.length = in_name = 0;
    } else if (c == '(') {
      end_word(&t);
      comments++;
    } else if (comments) {
      comments -= c == ')';
    } else if (c == ' ' || c == '\t' || c == '\n' || c == ';') {
      end_word(&t);
    } else if (t.length < (int)sizeof(t.word) - 1) {
      t.word[t.length++] = c >= 'A' && c <= 'Z' ? c + 32 : c;
    }
  }
  if (t.hops > MAX_HOPS || t.visits >= MAX_VISITS)
    return 1;
  return t.hops * 100 + t.visits * 10;
}

char LICENSE[] SEC("license") = "GPL";
