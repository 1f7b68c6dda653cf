func.func @activate(%x: tensor<1x8xf32>) -> tensor<1x8xf32> {
  %0 = tosa.tanh %x : (tensor<1x8xf32>) -> tensor<1x8xf32>
  return %0 : tensor<1x8xf32>
}
