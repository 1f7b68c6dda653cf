func.func @main(%x: tensor<8xf8E4M3FN>) -> tensor<8xf8E4M3FN> {
  %0 = arith.negf %x : tensor<8xf8E4M3FN>
  return %0 : tensor<8xf8E4M3FN>
}
