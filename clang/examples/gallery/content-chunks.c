// Cuts a payload into chunks at rolling-hash boundaries and spots repeats.
// packet: 02000000000102000000000288b5f5b165224a58b791df6af1d8303e61cdc4bb86c3d1c427103c344c4189eb2f1e7bd5d47e446fcec2a3d811736110e5781bcccea696762e6116c6e9c92d99bf358c2e0718822ce47ca8c74107e66cb0e4b2b3f4d58d82ca6386d2c96e760e819b85c924c3597164c4a6058a00581a22b22de50472433d2e44fed8b6b8357e44cd3129903ac1d45597a242fdf11f8f2b1a39f3c3e64351f5b165224a58b791df6af1d8303e61cdc4bb86c3d1c427103c344c4189eb2f1e7bd5d47e446fcec2a3d811736110e5781bcccea696762e6116c6e9c92d99bf358c2e0718822ce47ca8c74107e66cb0e4b2b3f4d58d82ca6386d2c96e760e819b85c924c3597164c4a6058a00581a22b22de50472433d2e44fed8b6b8357e44cd3129903ac1d45597a242fdf11f8f2b1a39f3c3e64351f5b165224a58b791df6af1d8303e61cdc4bb86c3d1c427103c344c4189eb2f1e7bd5d47e446fcec2a3d811736110e5781bcccea696762e6116c6e9c92d99bf358c2e0718822ce47ca8c74107e66cb0e4b2b3f4d58d82ca6386d2c96e760e819b85c924c3597164c4a6058a00581a22b22de50472433d2e44fed8b6b8357e44cd3129903ac1d45597a242fdf11f8f2b1a39f3c3e64351
// returns: 1143896288

#include <linux/bpf.h>
#include <linux/if_ether.h>

#include <bpf/bpf_helpers.h>

#define WINDOW 16
#define BASE 257

struct {
  __uint(type, BPF_MAP_TYPE_LRU_HASH);
  __uint(max_entries, 4096);
  __type(key, __u32);
  __type(value, __u32);
} chunks SEC(".maps");

SEC("tc")
int content_chunks(struct __sk_buff *skb) {
  __u8 *data = (__u8 *)(long)skb->data;
  __u8 *end = (__u8 *)(long)skb->data_end;
  const __u8 *text = data + ETH_HLEN;
  int len = end - text;

  __u32 leaving = 1;
  for (int i = 0; i < WINDOW; i++)
    leaving *= BASE;

  __u32 rolling = 0, fingerprint = 0, saved = 0, cuts = 0;
  int start = 0;
  for (int i = 0; i < len; i++) {
    rolling = rolling * BASE + text[i];
    if (i >= WINDOW)
      rolling -= leaving * text[i - WINDOW];
    fingerprint = (fingerprint ^ text[i]) * 16777619;
    if (rolling % 29 != 0 || i - start < WINDOW)
      continue;

    __u32 key = fingerprint, size = i + 1 - start;
    if (bpf_map_lookup_elem(&chunks, &key))
      saved += size;
    else
      bpf_map_update_elem(&chunks, &key, &size, BPF_ANY);
    cuts = cuts * 31 + i;
    start = i + 1;
    fingerprint = 0;
  }
  return (cuts * 1024 + saved) & 0x7fffffff;
}

char LICENSE[] SEC("license") = "GPL";
