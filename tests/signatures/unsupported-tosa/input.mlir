func.func @activate(%x: tensor<1x8xf32>) -> tensor<1x8xf32> {
  %0 = "tosa.custom"(%x) <{domain_name = "TFL", implementation_attrs = "", operator_name = "MyTanh"}>
    : (tensor<1x8xf32>) -> tensor<1x8xf32>
  return %0 : tensor<1x8xf32>
}
