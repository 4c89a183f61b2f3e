// Finds the dimensions of an uploaded JPEG and notes whether it carries Exif data.
// packet: 02000000000102000000000288b5ffd8ffe000104a46494600010100000100010000ffe1000e4578696600004d4d002a0000ffdb0043000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f202122232425262728292a2b2c2d2e2f303132333435363738393a3b3c3d3e3f40ffffc00011080438078003012200021101031101
// returns: 31459441

#include <linux/bpf.h>
#include <linux/if_ether.h>
#include <stdbool.h>

#include <bpf/bpf_helpers.h>

#define MAX_PIXELS 50000000

struct image {
  __u16 width, height;
  __u8 components;
  bool exif, progressive;
  __u8 segments;
};

struct {
  __uint(type, BPF_MAP_TYPE_QUEUE);
  __uint(max_entries, 64);
  __type(value, struct image);
} oversized SEC(".maps");

static bool starts_frame(__u8 marker) {
  return marker >= 0xc0 && marker <= 0xcf && marker != 0xc4 && marker != 0xc8 &&
         marker != 0xcc;
}

static bool scan(const __u8 *file, __u32 size, struct image *image) {
  if (size < 2 || file[0] != 0xff || file[1] != 0xd8)
    return false;
  __u32 pos = 2;
  while (pos + 4 <= size) {
    if (file[pos] != 0xff)
      return false;
    __u8 marker = file[pos + 1];
    if (marker == 0xff) {
      pos++;
      continue;
    }
    __u32 len = file[pos + 2] << 8 | file[pos + 3];
    if (len < 2 || pos + 2 + len > size)
      return false;
    const __u8 *body = file + pos + 4;
    image->segments++;
    if (marker == 0xe1 && len >= 8 && !__builtin_memcmp(body, "Exif", 4))
      image->exif = true;
    if (starts_frame(marker) && len >= 8) {
      image->height = body[1] << 8 | body[2];
      image->width = body[3] << 8 | body[4];
      image->components = body[5];
      image->progressive = marker == 0xc2;
      return true;
    }
    pos += 2 + len;
  }
  return false;
}

SEC("xdp")
int jpeg_size(struct xdp_md *ctx) {
  void *data = (void *)(long)ctx->data;
  void *data_end = (void *)(long)ctx->data_end;
  if (data + ETH_HLEN > data_end)
    return 0;
  struct image image = {};
  if (!scan(data + ETH_HLEN, data_end - data - ETH_HLEN, &image))
    return 1;
  if ((__u32)image.width * image.height > MAX_PIXELS) {
    bpf_map_push_elem(&oversized, &image, BPF_EXIST);
    return 2;
  }
  return image.width << 14 ^ image.height << 1 ^ image.exif;
}

char LICENSE[] SEC("license") = "GPL";
