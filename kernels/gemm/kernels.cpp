// One set of kernels. The build defines NAME, LANES and VNNI.
#include "kernels.h"

#include "attention.h"
#include "product.h"

#define QUOTED(x) #x
#define STRING(x) QUOTED(x)

namespace gloss {
extern const Kernels NAME = {STRING(NAME), pack, multiply, attention_parts, attend, spin};
}
