// Keeps session numbers in a Robin Hood hash table with backward-shift deletion.
// packet: 02000000000102000000000288b5010000000500000041000000060000000200000007000000810000000800000003000000010000004100000000000000c1000000040000000200000009000000
// returns: 1797

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define SIZE 64

struct command {
  __u32 key, value;
};

struct slot {
  __u32 key, value, distance;
};
struct slot table[SIZE];
__u32 used;

static int find(__u32 key) {
  for (__u32 d = 0; d < SIZE; d++) {
    __u32 i = (key + d) % SIZE;
    if (!table[i].value || table[i].distance < d)
      break;
    if (table[i].key == key)
      return i;
  }
  return -1;
}

static void insert(struct slot item) {
  for (__u32 n = 0, i = item.key % SIZE; n < SIZE;
       n++, i = (i + 1) % SIZE, item.distance++) {
    if (!table[i].value) {
      table[i] = item;
      used++;
      return;
    }
    if (table[i].distance < item.distance) {
      struct slot richer = table[i];
      table[i] = item;
      item = richer;
    }
  }
}

static void erase(__u32 i) {
  for (int n = 1; n < SIZE; n++) {
    __u32 next = (i + 1) % SIZE;
    if (!table[next].value || !table[next].distance)
      break;
    table[i] = table[next];
    table[i].distance--;
    i = next;
  }
  table[i].value = 0;
  used--;
}

SEC("tc")
int robin_hood(struct __sk_buff *skb) {
  struct command c;
  for (int n = 0; n < 16 && !bpf_skb_load_bytes(skb, ETH_HLEN + n * sizeof(c),
                                                &c, sizeof(c));
       n++) {
    int at = find(c.key);
    if (at >= 0 && !c.value)
      erase(at);
    else if (at >= 0)
      table[at].value = c.value;
    else if (c.value && used < SIZE * 7 / 8)
      insert((struct slot){c.key, c.value, 0});
  }
  __u32 displaced = 0;
  for (int i = 0; i < SIZE; i++)
    if (table[i].value)
      displaced += table[i].distance;
  return (displaced << 8 | used) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
