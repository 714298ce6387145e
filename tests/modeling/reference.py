"""The layers as slow loops, written straight from the equations, one sentence at a time."""

import re

import torch


def attend(scores, messages):
    weights = torch.stack(scores).softmax(0)
    return torch.relu(sum(weight * each for weight, each in zip(weights, messages, strict=True)))


def message(layer, state, label):
    second = layer.label_message
    return layer.state_message.weight @ state + second.weight @ label + second.bias


def constituents(tree):
    """Return [label, parent, words covered] for each bracket."""
    nodes, stack, word = [], [], 0
    for label, token in re.findall(r"\(([^\s()]+)|(\)|[^\s()]+)", tree):
        if label:
            nodes.append([label, stack[-1] if stack else None, []])
            stack.append(len(nodes) - 1)
        elif token == ")":
            stack.pop()
        else:
            for node in stack:
                nodes[node][2].append(word)
            word += 1
    return nodes


def con(layer, states, sentence, config):
    nodes, scale = constituents(sentence["tree"]), states.shape[1] ** -0.5
    spans = [states[words[0]] + states[words[-1]] for _, _, words in nodes]
    labels = [layer.labels.weight[config.constituent_vocabulary.index(each[0])] for each in nodes]
    gained = torch.zeros_like(states)
    for u, (_, parent, words) in enumerate(nodes):
        near = [v for v in range(len(nodes)) if v in (u, parent) or nodes[v][1] == u]
        scores = [(spans[u] + labels[u]) @ (spans[v] + labels[v]) * scale for v in near]
        result = attend(scores, [message(layer, spans[v], labels[v]) for v in near])
        gained[words[0]] += result
        gained[words[-1]] += result
    if config.compare_words and config.architecture == "dc":
        gained = gained * layer.gain.weight
    return layer.norm(states + gained)


def dep(layer, states, sentence, config):
    heads, scale, gained = sentence["heads"], states.shape[1] ** -0.5, []

    def embedding(word, direction):
        label = config.arc_labels.index(config.dependency_vocabulary[sentence["deprels"][word]])
        return layer.labels.weight[2 * label + direction]

    for i in range(len(heads)):
        near = {i: torch.zeros_like(states[0])}
        near |= {j: embedding(i, 0) for j in range(len(heads)) if heads[i] == j + 1}
        near |= {j: embedding(j, 1) for j in range(len(heads)) if heads[j] == i + 1}
        scores = [(states[i] + v) @ (states[j] + v) * scale for j, v in near.items()]
        gained.append(attend(scores, [message(layer, states[j], v) for j, v in near.items()]))
    return layer.norm(states + torch.stack(gained))


def graph(readout, states, sentence, config):
    order = {"con": ["tree"], "dep": ["dependencies"], "dc": ["tree", "dependencies"]}
    names = order[config.architecture][:: 1 if config.graph_order == "con_first" else -1]
    for block in readout.blocks:
        outputs = {}
        for name in names:
            function = con if name == "tree" else dep
            states = outputs[name] = function(block.layers[name], states, sentence, config)
        if len(names) == 2:
            gate = torch.sigmoid(outputs["tree"] + outputs["dependencies"])
            states = gate * outputs["tree"] + (config.carry - gate) * outputs["dependencies"]
    return states


def coattention(layer, premise, hypothesis):
    def affinity(a, b):
        return torch.tanh(a @ layer.affinity.weight @ b / len(a) ** 0.5)

    left = [
        torch.tanh(layer.premise(a) + sum(affinity(a, b) * layer.hypothesis(b) for b in hypothesis))
        for a in premise
    ]
    right = [
        torch.tanh(layer.hypothesis(b) + sum(affinity(a, b) * layer.premise(a) for a in premise))
        for b in hypothesis
    ]
    first = layer.premise_score(torch.stack(left))[:, 0].softmax(0) @ premise
    second = layer.hypothesis_score(torch.stack(right))[:, 0].softmax(0) @ hypothesis
    return torch.cat([first, second, (first - second).abs(), first * second])


def compare_words(layer, before, after):
    summary = []
    for own, other in ((0, 1), (1, 0)):
        compared = []
        for word, state in zip(before[own], after[own], strict=True):
            cosines = [word @ each / (word.norm() * each.norm()) for each in before[other]]
            a = layer.norm(state)
            b = (20 * torch.stack(cosines)).softmax(0) @ layer.norm(after[other])
            compared.append(layer.dense(torch.cat([a, b, (a - b).abs(), a * b])).relu())
        summary += [torch.stack(compared).amax(0), torch.stack(compared).mean(0)]
    return torch.cat(summary)


def roles(readout, states, sentence, config):
    frames = sorted(sentence["frames"], key=lambda f: (f["tags"].count("O"), f["predicate"]))
    frames = sorted(frames[: config.num_frames], key=lambda frame: frame["predicate"])
    tags = [frame["tags"] for frame in frames] or [["O"] * len(states)]
    embedded = [readout.tags.weight[[config.role_vocabulary.index(t) for t in f]] for f in tags]
    if config.architecture == "sembert":
        read = [readout.gru(frame)[0] for frame in embedded]
        read += [torch.zeros_like(read[0])] * (config.num_frames - len(read))
        return torch.cat([states, readout.merge(torch.cat(read, dim=1))], dim=1)
    weight = torch.cat([readout.word_interaction.weight, readout.tag_interaction.weight], dim=1)
    joined = [torch.cat([states, f], dim=1) @ weight.T for f in embedded]
    return torch.nn.functional.gelu(torch.stack(joined) + readout.word_interaction.bias).mean(0)


def pool(pooling, pieces):
    if pooling.convolution is None:
        return pieces.mean(0)
    kernel = pooling.convolution.weight.unflatten(1, (3, -1)).transpose(1, 2)
    return torch.conv1d(pieces.T, kernel, pooling.convolution.bias, padding=1).relu().amax(1)


def logits(model, tokenizer, premise, hypothesis):
    """Classify one pair, tokenised by Transformers and not by us."""
    config, readout = model.config, model.syntaxbert.readout
    inputs = tokenizer(
        premise["words"], hypothesis["words"], is_split_into_words=True, return_tensors="pt"
    )
    pieces = model.syntaxbert.encoder(**inputs).last_hidden_state[0]
    before, sides = [], []
    for side, sentence in enumerate((premise, hypothesis)):
        spans = [inputs.word_to_tokens(0, word, side) for word in range(len(sentence["words"]))]
        states = torch.stack([pool(readout.pooling, pieces[start:end]) for start, end in spans])
        layers = roles if "frames" in config.layers else graph
        before.append(states)
        sides.append(layers(readout, states, sentence, config))
    if config.compare_words:
        return model.classifier(compare_words(readout.comparison, before, sides))
    if "frames" in config.layers:
        return model.classifier(readout.dense(torch.cat(sides).amax(0)).tanh())
    return model.classifier(coattention(readout.coattention, *sides))
