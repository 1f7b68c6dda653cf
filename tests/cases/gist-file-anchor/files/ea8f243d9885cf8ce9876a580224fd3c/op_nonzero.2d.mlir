func.func @main(%a0: !torch.vtensor<[3,5],f32>) -> !torch.vtensor<[2,?],si64> attributes {torch.onnx_meta.ir_version = 9 : si64, torch.onnx_meta.opset_version = 20 : si64} {
  %r = torch.operator "onnx.NonZero"(%a0) : (!torch.vtensor<[3,5],f32>) -> !torch.vtensor<[2,?],si64>
  return %r : !torch.vtensor<[2,?],si64>
}
