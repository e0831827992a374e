// One set of kernels. The build defines NAME, LANES and VNNI.
#include "kernels.h"

#include "attention.h"
#include "output.h"
#include "product.h"

#define QUOTED(x) #x
#define STRING(x) QUOTED(x)

namespace gloss {
extern const Kernels NAME = {STRING(NAME), pack, multiply, output, attention_parts, attend, spin};
}
