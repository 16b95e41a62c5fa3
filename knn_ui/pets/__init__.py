"""The Pets page's own inputs, pictures and tabs."""
