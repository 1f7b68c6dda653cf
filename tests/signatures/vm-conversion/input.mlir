func.func @main(%x: f16) -> f16 {
  %0 = arith.addf %x, %x : f16
  return %0 : f16
}
