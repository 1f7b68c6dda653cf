func.func @main(%x: tensor<8xf16>) -> tensor<8xf16> {
  %0 = arith.negf %x : tensor<8xf16>
  return %0 : tensor<8xf16>
}
