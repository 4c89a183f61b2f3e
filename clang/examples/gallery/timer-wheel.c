// Puts timers on a wheel of linked lists and fires those that fall due.
// packet: 02000000000102000000000288b50903010f0307090c010409
// returns: 482948738
// flags: -mllvm -bpf-runtime-checks

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define SLOTS 16
#define TIMERS 40
#define NONE 0xff

struct timer {
  __u8 next, id;
};

struct wheel {
  __u8 head[SLOTS];
  struct timer pool[TIMERS];
  int used;
};

static bool schedule(struct wheel *w, __u8 id, __u8 delay) {
  if (w->used == TIMERS || delay >= SLOTS)
    return false;
  w->pool[w->used] = (struct timer){w->head[delay], id};
  w->head[delay] = w->used++;
  return true;
}

SEC("tc")
int timer_wheel(struct __sk_buff *skb) {
  __u8 *data = (__u8 *)(long)skb->data;
  __u8 *end = (__u8 *)(long)skb->data_end;
  __u8 *p = data + ETH_HLEN;
  if (p >= end)
    return 0;
  int ticks = *p++;

  struct wheel w;
  w.used = 0;
  __builtin_memset(w.head, NONE, sizeof(w.head));
  for (int id = 1; p < end; id++)
    if (!schedule(&w, id, *p++))
      return 1;

  __u32 fired = 0;
  for (int tick = 0; tick <= ticks && tick < SLOTS; tick++)
    for (__u8 t = w.head[tick]; t != NONE; t = w.pool[t].next)
      fired = fired * 41 + w.pool[t].id + tick;
  return fired & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
